// The normals job for a crew: in one piece if that fits, and else in tiles that the host's memory holds.

#include <algorithm>

#include <tbb/parallel_for.h>

#include "core/text.hpp"
#include "gpu/cloud/neighbourhood.hpp"
#include "gpu/cloud/normals_job.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/tiles/thresholds.hpp"
#include "gpu/tiles/tiled_normals.hpp"

namespace urchin::cloud {
namespace {

bool fits_whole(const gpu::Crew& crew, std::size_t points, const NormalsOptions& options, Tables tables) {
  const std::size_t afterwards = tables == Tables::keep ? 80 * points : 0;  // to make a model
  return normals_memory(points, options) + afterwards <= crew.device(0).room();
}

/// It refers to the arguments.
tiles::Survey survey_of(std::span<const Vec3> positions, const Guides& guides, std::size_t tile_points) {
  static constexpr std::size_t piece_rows = 1'000'000;
  tiles::Survey survey{.tile_points = tile_points, .frame = LocalFrame()};
  while (survey.rows() < positions.size())
    survey.starts.push_back(std::min(survey.rows() + piece_rows, positions.size()));
  survey.read = [positions, &guides](std::size_t piece) {
    const std::size_t first = piece * piece_rows;
    tiles::Points points{RawVector<Vec3d>(std::min(piece_rows, positions.size() - first))};
    std::ranges::transform(positions.subspan(first, points.positions.size()), points.positions.begin(),
                           Vec3d::of);
    if (!guides.normals.empty())
      points.normals.assign(&guides.normals[first], &guides.normals[first] + points.positions.size());
    return points;
  };
  for (const auto& [first_row, rows, place] : guides.eyes)
    survey.scans.push_back({first_row, rows, Pose{.position = {place.x, place.y, place.z}}});
  return survey;
}

/// Puts the tiles' results into the slots of one cloud on the host.
class Assembly {
 public:
  Assembly(NormalsResult& result, const tiles::TiledNormals& tiled, const tiles::Survey& survey,
           Progress& progress)
      : result_(result), tiled_(tiled), survey_(survey), progress_(progress), slots_(result.rows, no_row) {
    const Point* const points = result.points.data();
    tbb::parallel_for(std::size_t{0}, result.points.size(),
                      [&](std::size_t slot) { slots_[points[slot].row] = static_cast<std::uint32_t>(slot); });
  }

  /// Returns the answers for a doubtful side.
  std::array<Buffer<float>, 2> take_arrays() {
    std::array<Buffer<float>, 2> answers;
    for (std::size_t piece = 0; piece < survey_.pieces(); ++piece) {
      progress_.advance(piece, survey_.pieces());
      const tiles::PieceNormals normals = tiled_.normals_of(piece);
      const auto place = [&]<class T>(const RawVector<T>& by_row, Buffer<T>& by_slot) {
        if (by_slot.empty() && !by_row.empty()) by_slot = {*result_.device, result_.points.size()};
        tbb::parallel_for(std::size_t{0}, by_row.size(), [&, first = survey_.starts[piece]](std::size_t row) {
          if (slots_[first + row] != no_row) by_slot.data()[slots_[first + row]] = by_row[row];
        });
      };
      place(normals.planes, result_.planes);
      place(normals.squared_reach, result_.neighbours.squared_reach);
      if (!result_.forest) continue;
      place(normals.confidence, result_.confidence);
      place(normals.components, result_.forest->components);
      place(normals.answers[0], answers[0]);
      place(normals.answers[1], answers[1]);
    }
    return answers;
  }

  /// Each tile's own edges, and then as many of the others as it takes to span the components.
  void take_links(Forest& forest, std::size_t tiles) {
    for (const Duplicate duplicate : result_.twins.download()) slots_[duplicate.row] = duplicate.slot;
    const auto between_slots = [this](Edge edge) { return Edge{slots_[edge.from], slots_[edge.to]}; };
    tiles::Sets trees(result_.points.size());
    RawVector<Edge> edges;
    edges.reserve(result_.points.size());
    const auto take = [&, components = forest.components.data()](std::span<const Edge> candidates) {
      for (const Edge candidate : candidates) {
        const auto [from, to] = between_slots(candidate);
        if (components[from] == components[to] && components[from] != no_component && trees.unite(from, to))
          edges.push_back({from, to});
      }
    };
    RawVector<Edge> outer;
    RawVector<Edge> doubtful;
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      progress_.throw_if_cancelled();
      const tiles::TileLinks links = tiled_.links_of(tile);
      take(links.inner);
      outer.insert(outer.end(), links.outer.begin(), links.outer.end());
      std::ranges::transform(links.doubtful, std::back_inserter(doubtful), between_slots);
    }
    take(outer);
    forest.edges = Buffer<Edge>::upload(*result_.device, edges);
    result_.doubtful_links = Buffer<Edge>::upload(*result_.device, doubtful);
  }

 private:
  NormalsResult& result_;
  const tiles::TiledNormals& tiled_;
  const tiles::Survey& survey_;
  Progress& progress_;
  RawVector<std::uint32_t> slots_;  ///< By row.
};

void order_points(NormalsResult& result, const Buffer<Vec3>& positions, const Guides& guides,
                  const Progress& progress) {
  result.points = order_along_curve<Backend::cpu>(*result.device, positions, progress);
  if (!merges_duplicates(result.options, guides, result.rows)) return;
  std::vector<std::uint32_t> pinned;
  pinned.reserve(result.options.pins.size());
  for (const Pin& pin : result.options.pins) pinned.push_back(static_cast<std::uint32_t>(pin.row));
  result.twins = remove_duplicates<Backend::cpu>(*result.device, result.points, std::move(pinned));
}

void find_tables(NormalsResult& result, Walls walls, const Progress& progress) {
  GraphSettings settings = graph_settings_of(result);
  settings.one_sided = walls == Walls::one_sided;
  const auto found = find_neighbourhood(result.points, result.rows, settings,
                                        result.forest ? WithVotes::yes : WithVotes::no, progress);
  result.neighbours = std::move(found->neighbours);
  result.evidence = found->evidence;
}

NormalsResult compute_in_tiles(const gpu::Crew& crew, std::span<const Vec3> positions,
                               const NormalsOptions& options, Tables tables, Progress& progress,
                               const Guides& guides) {
  const std::size_t tile_points =
      tiles::tile_capacity(tiles::normals_point_bytes(options), crew.budget(), &crew);
  require_host_memory(1, host_memory_for_parts(positions.size(), options, tables),
                      "even in tiles, " + counted(positions.size(), "point"));
  tiles::Workers workers(&crew);
  const auto on_host = Buffer<Vec3>::to_read(workers.host(), positions);
  require_valid(on_host, options, guides);
  NormalsResult result{
      .device = workers.host().shared_from_this(), .options = options, .rows = positions.size()};
  progress.stage("tree", [&] { order_points(result, on_host, guides, progress); });

  Walls walls = Walls::two_sided;
  std::array<Buffer<float>, 2> answers;
  {
    tiles::Scratch scratch;
    const tiles::Survey survey = survey_of(positions, guides, tile_points);
    // Only the overview reads these, and its frame is that of the positions.
    const auto hints = [&guides](const LocalFrame& /*frame*/) {
      return Guides{.viewpoint = guides.viewpoint, .stations = guides.stations};
    };
    tiles::TiledNormals tiled([&survey]() -> const tiles::Survey& { return survey; },
                              {options, hints, true, true, true, tables == Tables::keep}, scratch, workers);
    for (const tiles::Pass& pass : tiled.passes()) workers.run(pass, scratch, progress);

    const NormalsFigures figures = tiled.figures();
    Split& split = result.split.emplace(figures.split.value_or(Split()));
    split.budgets_host = crew.backend() == Backend::cpu && crew.has_budget();
    result.invalid_normals = figures.invalid_normals;
    result.neighbours.layout.k = static_cast<std::uint32_t>(figures.neighbours);
    result.sampling = figures.sampling;
    result.reasoning = figures.reasoning;
    result.unguided = figures.unguided;
    result.idle_pins = figures.idle_pins;
    if (figures.components) result.forest.emplace().component_count = *figures.components;
    walls = tiled.walls();
    progress.stage("gather", [&] {
      Assembly assembly(result, tiled, survey, progress);
      answers = assembly.take_arrays();
      if (result.forest) assembly.take_links(*result.forest, split.parts);
    });
  }
  if (tables == Tables::keep) progress.stage("evidence", [&] { find_tables(result, walls, progress); });
  if (result.evidence) result.evidence->answers = std::move(answers);
  return result;
}

}  // namespace

std::size_t host_memory_for_parts(std::size_t points, const NormalsOptions& options, Tables tables) {
  constexpr std::size_t by_point = 170;  // the tiles' entries, and the result
  const std::size_t for_tables = normals_memory(points, {.k = options.k, .orientation = Orientation::vote});
  return std::max(points * by_point + normals_memory(std::min(points, tiles::least_sample), options),
                  tables == Tables::keep ? for_tables : 0);
}

NormalsResult compute_normals(const gpu::Crew& crew, std::span<const Vec3> positions,
                              const NormalsOptions& options, Tables tables, Progress& progress,
                              const Guides& guides) {
  if (!fits_whole(crew, positions.size(), options, tables))
    return compute_in_tiles(crew, positions, options, tables, progress, guides);
  return compute_whole(
      progress.stage("upload", [&] { return Buffer<Vec3>::to_read(crew.device(0), positions, progress); }),
      options, tables, progress, guides);
}

NormalsResult compute_resident_normals(const gpu::Crew& crew, const gpu::Buffer<Vec3>& positions,
                                       const NormalsOptions& options, Tables tables, Progress& progress,
                                       const Guides& guides) {
  Device& device = crew.device(0);
  if (!positions.is_within_reach_of(device) || !fits_whole(crew, positions.size(), options, tables))
    return compute_normals(crew, positions.download(), options, tables, progress, guides);
  return compute_whole(positions.lent_to(device), options, tables, progress, guides);
}

}  // namespace urchin::cloud
