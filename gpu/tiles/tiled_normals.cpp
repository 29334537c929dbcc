#include "gpu/tiles/tiled_normals.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/normals_job.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/tiles/thresholds.hpp"

namespace urchin::tiles {
namespace {

using cloud::Orientation;

namespace overview_entry {
enum : std::uint8_t { sides, figures, walls, has_answers };
}
/// Those up to `if_outside` are by own point.
namespace solve_entry {
enum : std::uint8_t {
  planes,
  patches,
  confidence,
  components,
  reaches,
  if_inside,
  if_outside,
  figures,
  walls,
  inner,
  outer,
  doubtful
};
}

/// Even a sign of no confidence is to be followed where nothing else speaks.
constexpr float least_confidence = 0.05F;

CuttingOptions cutting_for(const cloud::NormalsOptions& options) {
  CuttingOptions cutting{.neighbours =
                             std::max<std::size_t>(static_cast<std::size_t>(options.k), cloud::voters)};
  for (const cloud::Pin& pin : options.pins) cutting.required.push_back(pin.row);
  return cutting;
}

/// What the ordinary job has found, on the host and by row. Links are between rows too.
struct Solution : PieceNormals {
  cloud::NormalsFigures figures{};
  cloud::Walls walls = cloud::Walls::two_sided;
  RawVector<float> certainty{};
  RawVector<std::uint32_t> patches{};
  std::size_t patch_count = 0;
  RawVector<cloud::Edge> edges{};
  RawVector<cloud::Edge> doubtful{};
};

class Download {
 public:
  explicit Download(const cloud::NormalsResult& result)
      : rows_(result.rows), points_(result.points.download()), duplicates_(result.twins.download()) {}

  template <class T>
  [[nodiscard]] RawVector<T> by_row(const gpu::Buffer<T>& buffer, T absent = {}) const {
    if (buffer.empty()) return {};
    const RawVector<T> by_slot = buffer.download();
    RawVector<T> values(rows_);
    if (points_.size() + duplicates_.size() < rows_) std::ranges::fill(values, absent);
    tbb::parallel_for(std::size_t{0}, points_.size(),
                      [&](std::size_t slot) { values[points_[slot].row] = by_slot[slot]; });
    for (const cloud::Duplicate duplicate : duplicates_) values[duplicate.row] = by_slot[duplicate.slot];
    return values;
  }

  [[nodiscard]] RawVector<cloud::Edge> between_rows(const gpu::Buffer<cloud::Edge>& buffer) const {
    RawVector<cloud::Edge> edges = buffer.download();
    for (cloud::Edge& edge : edges) edge = {points_[edge.from].row, points_[edge.to].row};
    return edges;
  }

 private:
  std::size_t rows_;
  RawVector<cloud::Point> points_;
  RawVector<cloud::Duplicate> duplicates_;
};

Solution solution_of(cloud::NormalsResult result, bool with_patches, bool with_graphs,
                     const Progress& progress) {
  const Download download(result);
  Solution solution{
      {.planes = download.by_row(result.planes), .confidence = download.by_row(result.confidence)},
      figures_of(result, 0)};
  if (with_graphs) solution.squared_reach = download.by_row(result.neighbours.squared_reach);
  if (!result.forest) return solution;
  cloud::Evidence& evidence = *result.evidence;
  solution.components = download.by_row(result.forest->components, cloud::no_component);
  solution.answers = {download.by_row(evidence.answers[0]), download.by_row(evidence.answers[1])};
  solution.certainty = download.by_row(evidence.certainty);
  solution.walls = evidence.votes.walls;
  solution.doubtful = download.between_rows(result.doubtful_links);
  if (with_graphs) solution.edges = download.between_rows(result.forest->edges);
  if (with_patches) {
    evidence.attach(result.points, result.neighbours);
    const cloud::Grouping patches = URCHIN_DISPATCH(*result.device, cloud::find_patches, evidence.surface,
                                                    evidence.votes, result.planes, progress);
    solution.patches = download.by_row(patches.components, cloud::no_component);
    solution.patch_count = patches.component_count;
  }
  return solution;
}

/// The figures of a tile without its halo. Those that are not known by row are shared out evenly.
cloud::NormalsFigures own_figures(const Solution& solution, const Selection& tile,
                                  std::span<const Vec3> positions) {
  cloud::NormalsFigures own = solution.figures;
  own.rows = own.placed_rows = own.invalid_normals = 0;
  for (std::size_t row = 0; row < solution.planes.size(); ++row) {
    if (!is_own(tile.roles[row])) continue;
    ++own.rows;
    own.placed_rows += is_finite(positions[row]) ? 1U : 0U;
    own.invalid_normals += solution.planes[row].defined() ? 0U : 1U;
  }
  own.doubtful_links = static_cast<std::size_t>(std::ranges::count_if(
      solution.doubtful, [&](cloud::Edge link) { return is_own(tile.roles[link.from]); }));
  const auto share_out = [&](std::size_t& count) {
    count = count == 0 ? 0 : (count * own.rows + solution.figures.rows / 2) / solution.figures.rows;
  };
  share_out(own.unguided);
  if (own.sampling) {
    share_out(own.sampling->wall_points);
    share_out(own.sampling->strays);
  }
  return own;
}

TileLinks links_in(const Solution& solution, const Selection& tile) {
  const auto between_ids = [&tile](cloud::Edge edge) {
    return cloud::Edge{static_cast<std::uint32_t>(tile.ids[edge.from]),
                       static_cast<std::uint32_t>(tile.ids[edge.to])};
  };
  TileLinks links;
  for (const cloud::Edge edge : solution.edges)
    (is_own(tile.roles[edge.from]) && is_own(tile.roles[edge.to]) ? links.inner : links.outer)
        .push_back(between_ids(edge));
  for (const cloud::Edge link : solution.doubtful) {
    if (is_own(tile.roles[link.from])) links.doubtful.push_back(between_ids(link));
  }
  return links;
}

/// The tiles' typical values, as a geometric mean by their points; and the noise as a plain one.
cloud::Sampling joint_sampling(std::span<const cloud::NormalsFigures> tiles) {
  cloud::Sampling all;
  double points = 0;
  double log_spacing = 0;
  double log_neighbours = 0;
  double noise = 0;
  for (const cloud::NormalsFigures& tile : tiles) {
    if (!tile.sampling || tile.sampling->spacing == 0) continue;
    const auto weight = static_cast<double>(tile.placed_rows);
    points += weight;
    log_spacing += weight * std::log(tile.sampling->spacing);
    log_neighbours += weight * std::log(static_cast<double>(tile.sampling->neighbours));
    noise += weight * tile.sampling->noise;
    all.wall_points += tile.sampling->wall_points;
    all.strays += tile.sampling->strays;
  }
  if (points == 0) return all;
  all.spacing = static_cast<float>(std::exp(log_spacing / points));
  all.neighbours = static_cast<std::size_t>(std::lround(std::exp(log_neighbours / points)));
  all.noise = static_cast<float>(noise / points);
  return all;
}

}  // namespace

std::size_t normals_point_bytes(const cloud::NormalsOptions& options) {
  // That of the hungriest orientation, since a tile may follow the overview in place of its own, and has
  // patches.
  const cloud::NormalsOptions hungriest{.k = options.k};
  return cloud::normals_memory(1, hungriest) - cloud::normals_memory(0, hungriest);
}

TiledNormals::TiledNormals(std::function<const Survey&()> survey, NormalsRequest request, Scratch& scratch,
                           Workers& workers)
    : request_(std::move(request)),
      scratch_(scratch),
      workers_(workers),
      cutting_(std::move(survey), cutting_for(request_.options), scratch, workers),
      seams_(cutting_, scratch, workers) {}

std::vector<Pass> TiledNormals::passes() {
  std::vector<Pass> all = cutting_.passes();
  all.push_back({"overview", [this] { return std::size_t{has_overview() ? 1U : 0U}; },
                 [this](std::size_t /*task*/, Progress& progress) { orient_sample(progress); }, true});
  all.push_back({"solve", [this] { return cutting_.layout().tiles(); },
                 [this](std::size_t tile, Progress& progress) { solve(tile, progress); }, true});
  std::ranges::move(seams_.passes(), std::back_inserter(all));
  return all;
}

/// Those whose sensors the options have a use for.
std::vector<cloud::Scan> TiledNormals::scans() const {
  const Orientation mode = request_.options.orientation;
  return mode == Orientation::automatic || mode == Orientation::viewpoint ? cutting_.survey().scans
                                                                          : std::vector<cloud::Scan>();
}

/// A side that every point is given needs none, and neither does a single tile.
bool TiledNormals::has_overview() const {
  const Orientation mode = request_.options.orientation;
  std::size_t seen = 0;
  for (const cloud::Scan& scan : scans()) seen += scan.rows;
  const bool is_given =
      mode == Orientation::up || mode == Orientation::existing || seen == cutting_.survey().rows();
  return cutting_.layout().tiles() > 1 && mode != Orientation::none &&
         (!is_given || !request_.options.pins.empty());
}

TiledNormals::Problem TiledNormals::problem_of(Selection& points, const cloud::LocalFrame& frame,
                                               bool follows_overview) const {
  Problem problem{local_positions(points.positions, frame), request_.options, {}};
  cloud::NormalsOptions& options = problem.options;
  const bool is_pinned = !options.pins.empty();
  std::erase_if(options.pins, [&](const cloud::Pin& pin) {
    if (!follows_overview && !points.row_of(pin.row))
      throw Error("row " + std::to_string(pin.row) +
                  " cannot be pinned: the cloud has no such row with a finite position");
    return !points.row_of(pin.row);
  });
  for (cloud::Pin& pin : options.pins) pin.row = points.row_of(pin.row).value_or(0);
  // A pin outranks what is given, in tiles that do not hold it too.
  if (follows_overview && is_pinned) {
    const bool is_automatic = options.orientation == Orientation::automatic;
    options = {.k = options.k,
               .orientation = is_automatic ? Orientation::automatic : Orientation::vote,
               .pins = options.pins};
    return problem;
  }
  if (follows_overview) options = {.k = options.k, .orientation = options.orientation};
  if (!follows_overview && options.orientation == Orientation::automatic)
    problem.guides = request_.hints(frame);
  problem.guides.normals = std::move(points.normals);
  cloud::PointCloud seen;
  for (cloud::Scan scan : scans()) {
    const auto first = std::ranges::lower_bound(points.ids, scan.first_row);
    scan.rows =
        static_cast<std::size_t>(std::ranges::lower_bound(points.ids, scan.first_row + scan.rows) - first);
    scan.first_row = static_cast<std::size_t>(first - points.ids.begin());
    if (scan.rows > 0) seen.scans.push_back(scan);
  }
  problem.guides.eyes = cloud::guides_for(seen, frame, {}).eyes;
  return problem;
}

std::size_t TiledNormals::memory_for(std::size_t points, bool follows_overview) const {
  constexpr std::size_t answers_bytes = 80;  // a second orientation beside the first
  if (follows_overview) return cloud::normals_memory(points, {.k = request_.options.k});
  return cloud::normals_memory(points, request_.options) +
         (request_.keeps_answers ? answers_bytes * points : 0);
}

void TiledNormals::orient_sample(Progress& progress) {
  Selection sample = cutting_.sample();
  const Problem problem = problem_of(sample, frame(), false);
  const Solution solution = [&] {
    const Workers::Lease lease = workers_.lease(memory_for(sample.ids.size(), false));
    return solution_of(
        compute_whole(gpu::Buffer<Vec3>::to_read(lease.device(), problem.positions, progress),
                      problem.options, request_.keeps_answers ? cloud::Tables::keep : cloud::Tables::drop,
                      progress, problem.guides),
        false, false, progress);
  }();
  RawVector<SampledSide> sides;
  for (std::size_t row = 0; row < solution.planes.size(); ++row) {
    const auto value = [row](const RawVector<float>& values) { return values.empty() ? 1 : values[row]; };
    if (!solution.planes[row].defined()) continue;
    sides.push_back({sample.ids[row],
                     solution.planes[row].normal,
                     value(solution.confidence),
                     value(solution.certainty),
                     {value(solution.answers[0]), value(solution.answers[1])}});
  }
  scratch_.put(entry_name("overview"), sides, std::array{solution.figures}, std::array{solution.walls},
               std::array{!solution.answers[0].empty()});
}

const TiledNormals::Overview& TiledNormals::overview() const {
  return overview_.get([this] {
    const Entry entry = scratch_.open(entry_name("overview"));
    return Overview{entry.all<SampledSide>(overview_entry::sides),
                    entry.one<cloud::NormalsFigures>(overview_entry::figures),
                    entry.one<cloud::Walls>(overview_entry::walls),
                    entry.one<std::uint8_t>(overview_entry::has_answers) != 0};
  });
}

cloud::OrientedSample TiledNormals::sample_in(const Selection& tile) const {
  const Overview& all = overview();
  cloud::OrientedSample sample{
      .sides = {}, .walls = all.walls, .prior = cutting_.sampled_share() == 1 ? binding_prior : sample_prior};
  auto side = all.sides.begin();
  for (std::uint32_t row = 0; row < tile.ids.size(); ++row) {
    while (side != all.sides.end() && side->id < tile.ids[row]) ++side;
    if (side == all.sides.end() || side->id != tile.ids[row]) continue;
    const auto weighted = [&side](float confidence) {
      return side->normal * std::copysign(std::max(std::abs(confidence), least_confidence), confidence);
    };
    sample.sides.push_back({row, weighted(side->confidence), side->certainty});
    for (std::size_t answer = 0; all.has_answers && answer < 2; ++answer)
      sample.answers.at(answer).push_back({row, weighted(side->answers.at(answer)), 1});
  }
  return sample;
}

void TiledNormals::solve(std::size_t tile, Progress& progress) {
  Selection points = cutting_.tile(tile);
  const bool follows = has_overview();
  const Problem problem = problem_of(points, cutting_.frame_of_tile(tile), follows);
  const cloud::OrientedSample sample = follows ? sample_in(points) : cloud::OrientedSample();
  // Sides that are given, and those of a sample that has every point, stand.
  const bool takes_votes =
      follows && cutting_.sampled_share() < 1 && request_.options.pins.empty() && problem.guides.eyes.empty();
  bool is_on_host = false;
  Solution solution = [&] {
    const Workers::Lease lease = workers_.lease(memory_for(points.ids.size(), follows));
    is_on_host = lease.is_host();
    return solution_of(
        compute_whole(gpu::Buffer<Vec3>::to_read(lease.device(), problem.positions, progress),
                      problem.options, request_.keeps_answers ? cloud::Tables::keep : cloud::Tables::drop,
                      progress, problem.guides, follows ? &sample : nullptr),
        takes_votes, request_.keeps_graphs, progress);
  }();

  TileSummary summary{.priors = RawVector<float>(solution.patch_count, 0),
                      .is_owned = RawVector<std::uint8_t>(solution.figures.components.value_or(0), 0)};
  for (std::size_t row = 0; row < solution.components.size(); ++row) {
    const Role role = points.roles[row];
    const std::uint32_t component = solution.components[row];
    if (component != cloud::no_component && is_own(role)) summary.is_owned[component] = 1;
    if (component == cloud::no_component || role == Role::own || role == Role::rim) continue;
    summary.points.push_back({points.ids[row], solution.planes[row].normal * solution.confidence[row],
                              takes_votes ? solution.patches[row] : cloud::no_component, component,
                              cutting_.layout().tile_of(points.positions[row])});
  }
  const auto weight = static_cast<float>(sample.prior / cutting_.sampled_share());
  for (const cloud::KnownSide& side : sample.sides) {
    if (takes_votes && is_own(points.roles[side.row]) && solution.patches[side.row] != cloud::no_component)
      summary.priors[solution.patches[side.row]] +=
          weight * dot(side.normal, solution.planes[side.row].normal);
  }
  seams_.put(tile, summary);

  cloud::NormalsFigures figures = own_figures(solution, points, problem.positions);
  figures.split = cloud::Split{.parts = 1, .host_parts = is_on_host ? 1U : 0U};
  if (!request_.keeps_confidence) solution.confidence = {};
  if (!request_.keeps_components) solution.components = {};
  const TileLinks links = request_.keeps_graphs ? links_in(solution, points) : TileLinks();
  const auto own = [&points](const auto& values) { return own_values(values, points); };
  scratch_.put(entry_name("solve", tile), own(solution.planes), own(solution.patches),
               own(solution.confidence), own(solution.components), own(solution.squared_reach),
               own(solution.answers[0]), own(solution.answers[1]), std::array{figures},
               std::array{solution.walls}, links.inner, links.outer, links.doubtful);
}

PieceNormals TiledNormals::normals_of(std::size_t piece) const {
  const std::size_t rows = cutting_.survey().rows_of(piece);
  const auto zeros_if = [rows](bool is_kept) { return RawVector<float>(is_kept ? rows : 0, 0); };
  const bool has_answers =
      request_.keeps_answers && scratch_.open(entry_name("solve")).count<float>(solve_entry::if_inside) > 0;
  PieceNormals normals{RawVector<cloud::Plane>(rows, cloud::Plane{}),
                       zeros_if(request_.keeps_confidence),
                       RawVector<std::uint32_t>(request_.keeps_components ? rows : 0, cloud::no_component),
                       zeros_if(request_.keeps_graphs),
                       {zeros_if(has_answers), zeros_if(has_answers)}};
  cutting_.gather(piece, [&](const Slice& slice, std::span<const std::uint32_t> own_rows) {
    const Entry entry = scratch_.open(entry_name("solve", slice.tile));
    const Joined joined = seams_.joined(slice.tile);
    const auto place = [&]<class T>(std::size_t array, RawVector<T>& target) {
      if (entry.count<T>(array) == 0 || target.empty()) return false;
      const RawVector<T> values = entry.part<T>(array, slice.first_own, slice.own);
      for (std::size_t index = 0; index < values.size(); ++index) target[own_rows[index]] = values[index];
      return true;
    };
    place(solve_entry::planes, normals.planes);
    place(solve_entry::confidence, normals.confidence);
    place(solve_entry::reaches, normals.squared_reach);
    place(solve_entry::if_inside, normals.answers[0]);
    place(solve_entry::if_outside, normals.answers[1]);
    if (place(solve_entry::components, normals.components)) {
      for (const std::uint32_t row : own_rows) {
        if (std::uint32_t& number = normals.components[row]; number != cloud::no_component)
          number = joined.components[number];
      }
    }
    if (joined.flipped_patches.empty()) return;
    const auto patches = entry.part<std::uint32_t>(solve_entry::patches, slice.first_own, slice.own);
    for (std::size_t index = 0; index < patches.size(); ++index) {
      if (!std::ranges::binary_search(joined.flipped_patches, patches[index])) continue;
      Vec3& normal = normals.planes[own_rows[index]].normal;
      normal = normal * -1;
    }
  });
  return normals;
}

TileLinks TiledNormals::links_of(std::size_t tile) const {
  const Entry entry = scratch_.open(entry_name("solve", tile));
  return {entry.all<cloud::Edge>(solve_entry::inner), entry.all<cloud::Edge>(solve_entry::outer),
          entry.all<cloud::Edge>(solve_entry::doubtful)};
}

cloud::Walls TiledNormals::walls() const {
  return scratch_.open(entry_name("solve")).one<cloud::Walls>(solve_entry::walls);
}

cloud::NormalsFigures TiledNormals::figures() const {
  std::vector<cloud::NormalsFigures> tiles;
  cloud::NormalsFigures all{.rows = cutting_.survey().rows(), .invalid_normals = cutting_.survey().rows()};
  cloud::Split split{.parts = cutting_.layout().tiles(), .halo_points = cutting_.halo_points()};
  for (std::size_t index = 0; index < split.parts; ++index) {
    const auto& tile = tiles.emplace_back(
        scratch_.open(entry_name("solve", index)).one<cloud::NormalsFigures>(solve_entry::figures));
    all.placed_rows += tile.placed_rows;
    all.invalid_normals -= tile.rows - tile.invalid_normals;
    all.neighbours = std::max(all.neighbours, tile.neighbours);
    all.doubtful_links += tile.doubtful_links;
    all.unguided += tile.unguided;
    split.host_parts += tile.split.value_or(cloud::Split()).host_parts;
  }
  all.split = split;
  const cloud::NormalsFigures& decided = has_overview() ? overview().figures : tiles.front();
  if (tiles.front().sampling) all.sampling = joint_sampling(tiles);
  if (decided.components) all.components = seams_.components();
  all.idle_pins = decided.idle_pins;
  all.reasoning = decided.reasoning;
  if (all.reasoning) {
    all.reasoning->solid_points =
        all.reasoning->solid_points * all.placed_rows / std::max<std::size_t>(decided.placed_rows, 1);
    all.reasoning->sensor_points = 0;
    for (const cloud::Scan& scan : scans()) all.reasoning->sensor_points += scan.rows;
  }
  return all;
}

}  // namespace urchin::tiles
