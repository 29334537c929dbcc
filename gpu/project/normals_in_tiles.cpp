#include "gpu/project/normals_in_tiles.hpp"

#include <algorithm>

#include "gpu/project/normals_fields.hpp"
#include "gpu/project/relief_fields.hpp"
#include "gpu/project/tabulated_field.hpp"
#include "gpu/tiles/tiled_normals.hpp"

namespace urchin::project {
namespace {

class NormalsInTiles : public TiledWork {
 public:
  NormalsInTiles(const TileContext& context, cloud::NormalsOptions options, std::vector<cloud::Extra> extras,
                 std::vector<std::string> relief, Notes notes)
      : context_(context),
        options_(std::move(options)),
        extras_(std::move(extras)),
        relief_(std::move(relief)),
        notes_(std::move(notes)),
        tiled_([this]() -> const tiles::Survey& { return survey_.get([this] { return seen_survey(); }); },
               {.options = options_,
                .hints =
                    [this](const cloud::LocalFrame& frame) {
                      return cloud::guides_for({}, stretched(frame), options_);
                    },
                .keeps_confidence = wants(cloud::Extra::confidence),
                .keeps_components = wants(cloud::Extra::component)},
               context.scratch, context.workers) {}

  std::vector<tiles::Pass> passes() override { return tiled_.passes(); }

  void apply(Work& work, std::size_t piece) const override {
    const tiles::PieceNormals found = tiled_.normals_of(piece);
    const std::size_t rows = found.planes.size();
    std::vector<Column> axes;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      // Adding zero turns -0 into 0.
      axes.emplace_back(
          tabulated_field(cloud::normal_names.at(axes.size()), ScalarType::float32, rows,
                          [&](std::size_t row) { return found.planes[row].normal.*axis + 0.0F; }));
    }
    const auto extra = [&](cloud::Extra which, ScalarType type, const auto& value) {
      const std::string_view name = cloud::extra_names.at(static_cast<std::size_t>(which));
      return wants(which) ? std::optional(Column(tabulated_field(name, type, rows, value))) : std::nullopt;
    };
    put_normals(std::move(axes),
                {.oriented = options_.orientation != cloud::Orientation::none,
                 .component =
                     extra(cloud::Extra::component, ScalarType::int32,
                           [&](std::size_t row) { return static_cast<std::int32_t>(found.components[row]); }),
                 .confidence = extra(cloud::Extra::confidence, ScalarType::float32,
                                     [&](std::size_t row) { return found.confidence[row]; }),
                 .curvature = extra(cloud::Extra::curvature, ScalarType::float32,
                                    [&](std::size_t row) { return found.planes[row].curvature; })},
                extras_, work);
    add_relief_fields(relief_, options_.up ? unit_vector(*options_.up) : Vec3{0, 0, 1}, work);
  }

  void report(const RowTotals& /*totals*/, TiledReport& report) const override {
    cloud::NormalsFigures figures = tiled_.figures();
    figures.host_bytes = peak_resident_memory();
    report_normals(figures, options_, stretched(tiled_.frame()), 0, report.summary, report.findings);
    report.notes = notes_;
    std::ranges::move(notes_on(figures, options_, context_.facts().void_rows),
                      std::back_inserter(report.notes));
  }

 private:
  [[nodiscard]] bool wants(cloud::Extra extra) const { return std::ranges::count(extras_, extra) > 0; }

  [[nodiscard]] cloud::LocalFrame stretched(cloud::LocalFrame frame) const {
    frame.stretch = context_.facts().stretch;
    return frame;
  }

  /// A viewpoint that every normal is to face is the sensor of all rows.
  [[nodiscard]] tiles::Survey seen_survey() const {
    tiles::Survey survey = context_.survey();
    if (options_.viewpoint && options_.orientation == cloud::Orientation::viewpoint)
      survey.scans = {
          {0, survey.rows(), cloud::Pose{.position = stretched({}).offset_of(*options_.viewpoint)}}};
    return survey;
  }

  const TileContext& context_;
  cloud::NormalsOptions options_;
  std::vector<cloud::Extra> extras_;
  std::vector<std::string> relief_;
  Notes notes_;
  tiles::Loaded<tiles::Survey> survey_;
  tiles::TiledNormals tiled_;
};

}  // namespace

std::unique_ptr<TiledWork> normals_in_tiles(const TileContext& context, cloud::NormalsOptions options,
                                            std::vector<cloud::Extra> extras, std::vector<std::string> relief,
                                            Notes notes) {
  return std::make_unique<NormalsInTiles>(context, std::move(options), std::move(extras), std::move(relief),
                                          std::move(notes));
}

}  // namespace urchin::project
