#include "gpu/nearest/nearest.hpp"

#include <algorithm>

#include "core/cloud/faces.hpp"
#include "core/project/distances.hpp"
#include "core/project/positions.hpp"
#include "gpu/measure/surface_distance.hpp"
#include "gpu/project/distance_fields.hpp"
#include "gpu/project/tiled_work.hpp"
#include "gpu/tiles/tiled_distances.hpp"

namespace urchin::project {
namespace {

/// Counted among all the reference's rows, so that they hold when more of those are deleted.
Column nearest_rows_of(const nearest::Matches& matches, const Item& reference) {
  const std::vector<std::uint32_t> kept = reference.deleted.empty()
                                              ? std::vector<std::uint32_t>()
                                              : reference.deleted.complement(reference.rows()).rows();
  Field field = Field::unwritten("nearest_row", ScalarType::uint32, matches.queries());
  for (std::size_t row = 0; row < matches.queries(); ++row) {
    const std::uint32_t match = matches.rows[row * matches.k()];
    field.set(row, kept.empty() || match == nearest::no_match ? match : kept[match]);
  }
  return Column(std::move(field));
}

class DistancesInTiles : public TiledWork {
 public:
  DistancesInTiles(const TileContext& context, const nearest::Options& options,
                   std::optional<double> tolerance)
      : context_(context),
        options_(options),
        tolerance_(tolerance),
        tiled_(context.survey, {options, tolerance, [&context] { return context.facts().reference_rows; }},
               context.scratch, context.workers) {}

  std::vector<tiles::Pass> passes() override { return tiled_.passes(); }

  void apply(Work& work, std::size_t piece) const override {
    const nearest::Matches signed_matches{.options = options_, .distances = tiled_.distances_of(piece)};
    store_distances(nearest::fields_by_rank(signed_matches),
                    {.is_signed = context_.facts().reference_has_normals, .tolerance = tolerance_}, work);
  }

  void report(const RowTotals& totals, TiledReport& report) const override {
    const SurveyFacts& facts = context_.facts();
    const NearestReport found{
        facts.reference_rows,        totals.read,        3, options_, tiled_.cutting().layout().tiles(),
        facts.reference_has_normals, tiled_.statistics()};
    report.summary = found.summary();
    report.summary["to"] = "points";
    report.findings = found.findings();
    if (totals.read > found.statistics.count)
      report.notes.push_back("No distance for " + counted(totals.read - found.statistics.count, "query row") +
                             " without a position.");
  }

 private:
  const TileContext& context_;
  nearest::Options options_;
  std::optional<double> tolerance_;
  tiles::TiledDistances tiled_;
};

enum class Target : std::uint8_t { points, surface };

class Nearest : public Operation {
  std::vector<Option> options() override {
    std::vector all{
        option_of(bind_parameter(target_, "to", "To",
                                 "Measure to the reference's points, or exactly to the triangles of a mesh",
                                 Choices{{"points", "Its points"}, {"surface", "Its surface"}})),
        tolerance_option(tolerance_)};
    for (const Parameter& parameter : parameters_of(options_))
      all.push_back(option_of(parameter, target_ == Target::points ? Relevance::shown : Relevance::hidden));
    return all;
  }

  void validate() const override {
    if (target_ == Target::surface && options_.k > 1)
      throw Error("a point has only one distance to a surface, so k must be 1");
  }

  /// Returns the number of parts that the reference was searched in.
  std::size_t measure_to_points(Work& work) const {
    const Item& reference = *work.reference;
    Progress& progress = work.context.progress;
    if (reference.kept_rows() == 0) throw Error("every point of the reference has been deleted");
    if (const std::string note = note_on_coordinate_systems(reference.header, work.item.header);
        !note.empty())
      work.notes.push_back(note);
    if (corners_of(reference.header) != nullptr) work.notes.emplace_back(note_on_corners);

    Notes on_faces;  // which are of no use here
    cloud::PointCloud surface = without_deleted(placed_surface(reference, progress), reference, on_faces);
    cloud::PointCloud query = placed_points(work.item);
    bring_to_common_units(surface, query, work.notes);
    const nearest::Matches matches =
        nearest::find_nearest(work.context.crew(), nearest::set_of(surface), nearest::set_of(query), options_,
                              progress, work.notes);
    progress.stage("distances", [&] {
      DistancesRecord record{.is_signed = surface.has_normals(), .tolerance = tolerance_};
      if (work.context.keeps_records) record.nearest_row = nearest_rows_of(matches, reference);
      store_distances(distance_fields(matches, surface, query, work.notes), std::move(record), work);
      if (const std::string note = note_on_extents(surface, query); !note.empty()) work.notes.push_back(note);
    });
    return matches.parts;
  }

  void measure_to_surface(Work& work) const {
    Progress& progress = work.context.progress;
    if (corners_of(work.reference->header) == nullptr)
      throw Error("the reference has no faces, and so no surface; mesh it first, or measure to its points");
    std::vector<cloud::Triangle> triangles;
    const CommonPositions both = progress.stage("prepare", [&] {
      triangles = triangles_of(placed_points(*work.reference));
      return common_positions(*work.reference, work.item, work.notes);
    });
    if (std::ranges::none_of(triangles, [&corners = both.reference](const cloud::Triangle& own) {
          return is_finite(corners[own[0]] + corners[own[1]] + corners[own[2]]);
        }))
      throw Error("no triangle of the reference is whole");
    gpu::Device& device = work.context.crew().device(0);
    device.require_memory(measure::surface_memory(triangles.size(), both.query.size()));
    const RawVector<double> distances = progress.stage("search", [&] {
      return URCHIN_DISPATCH(device, measure::distances_to_surface,
                             gpu::Buffer<Vec3d>::to_read(device, both.reference, progress),
                             gpu::Buffer<cloud::Triangle>::to_read(device, triangles, progress),
                             gpu::Buffer<Vec3d>::to_read(device, both.query, progress), progress)
          .download();
    });
    progress.stage("distances", [&] {
      const bool is_single = options_.precision == nearest::Precision::single;
      std::vector<Field> fields;
      Field& field = fields.emplace_back(Field::unwritten(
          "distance", is_single ? ScalarType::float32 : ScalarType::float64, distances.size()));
      for (std::size_t row = 0; row < distances.size(); ++row)
        field.set(row, distances[row] * both.frame.unit);
      store_distances(std::move(fields), {.is_signed = true, .tolerance = tolerance_}, work);
    });
    work.summary["triangles"] = triangles.size();
  }

  void apply(Work& work) const override {
    std::size_t parts = 1;
    if (target_ == Target::surface) {
      measure_to_surface(work);
    } else {
      parts = measure_to_points(work);
    }
    const Item& item = work.item;
    if (corners_of(item.header) != nullptr)
      work.notes.emplace_back(
          "The measured cloud is a mesh, and only its vertices were measured, not its faces.");
    const NearestReport report{work.reference->kept_rows(), item.kept_rows(),         3, options_, parts,
                               item.distances->is_signed,   distance_statistics(item)};
    work.summary.update(report.summary());
    work.summary["to"] = target_ == Target::surface ? "surface" : "points";
    work.findings = report.findings();
    work.title = "Compare " + item.name + " with " + work.reference->name;
  }

  [[nodiscard]] TileNeeds tile_needs() const override {
    const auto k = static_cast<std::size_t>(options_.k);
    return {.obstacle = target_ == Target::surface
                            ? "a surface is not cut into tiles; measure each file against it alone"
                            : "",
            .device_bytes = 100 + 20 * k,
            .scratch_bytes = sizeof(double) * k + 2 * sizeof(Vec3),
            .reads_normals = true};
  }

  [[nodiscard]] std::unique_ptr<TiledWork> in_tiles(const TileContext& context) const override {
    return std::make_unique<DistancesInTiles>(context, options_, tolerance_);
  }

  nearest::Options options_;
  Target target_ = Target::points;
  std::optional<double> tolerance_;
};

}  // namespace

Declaration declare_nearest() {
  return {
      .name = "nearest",
      .title = "Compare",
      .help = "Find each point's nearest in another cloud, a table or a mesh's surface, and the distances",
      .make = make<Nearest>,
      .takes_reference = true,
      .uses_device = true,
      .runs_in_tiles = true};
}

}  // namespace urchin::project
