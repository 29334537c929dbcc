#include "gpu/tiles/tiled_distances.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/nearest/nearest.hpp"

namespace urchin::tiles {
namespace {

constexpr double unreached = std::numeric_limits<double>::infinity();

namespace distances_entry {
enum : std::uint8_t { distances, statistics, references };
}

nearest::PointSet set_of_rows(std::span<const Vec3d> positions, std::span<const std::uint32_t> rows) {
  Table table{.name = "vertex", .rows = rows.size()};
  for (std::uint32_t axis = 0; axis < 3; ++axis) {
    Field field =
        Field::unwritten(std::string(cloud::position_names.at(axis)), ScalarType::float64, rows.size());
    for (std::size_t index = 0; index < rows.size(); ++index)
      field.set(index, along(positions[rows[index]], axis));
    table.add(std::move(field));
  }
  return nearest::set_of(std::move(table));
}

nearest::Statistics joint_statistics(const nearest::Statistics& a, const nearest::Statistics& b) {
  if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
  const double share = static_cast<double>(b.count) / static_cast<double>(a.count + b.count);
  const auto quadratic_mean = [share](double one, double other) {
    return std::hypot(one * std::sqrt(1 - share), other * std::sqrt(share));
  };
  return {.count = a.count + b.count,
          .mean = std::lerp(a.mean, b.mean, share),
          .rms = quadratic_mean(a.rms, b.rms),
          .maximum = std::max(a.maximum, b.maximum),
          .signed_mean = std::lerp(a.signed_mean, b.signed_mean, share),
          .deviation = std::hypot(quadratic_mean(a.deviation, b.deviation),
                                  (a.signed_mean - b.signed_mean) * std::sqrt(share * (1 - share))),
          .lowest = std::min(a.lowest, b.lowest),
          .highest = std::max(a.highest, b.highest),
          .tolerance = a.tolerance,
          .within_tolerance = a.within_tolerance + b.within_tolerance};
}

}  // namespace

TiledDistances::Extent TiledDistances::Extent::of(std::span<const Vec3d> positions) {
  Extent box{positions.size(), {unreached, unreached, unreached}, {-unreached, -unreached, -unreached}};
  for (const auto [x, y, z] : positions) {
    box.low = {std::min(box.low.x, x), std::min(box.low.y, y), std::min(box.low.z, z)};
    box.high = {std::max(box.high.x, x), std::max(box.high.y, y), std::max(box.high.z, z)};
  }
  return box;
}

/// A little less, so that no rounding in a search passes over a tile.
double TiledDistances::Extent::distance_to(const Extent& other) const {
  const Vec3d above = other.low - high;
  const Vec3d below = low - other.high;
  return 0.999 * length_of({std::max({above.x, below.x, 0.0}), std::max({above.y, below.y, 0.0}),
                            std::max({above.z, below.z, 0.0})});
}

std::vector<Pass> TiledDistances::passes() {
  std::vector<Pass> all = cutting_.passes();
  const auto tiles = [this] { return cutting_.layout().tiles(); };
  all.push_back({"bound", tiles, [this](std::size_t tile, Progress& /*progress*/) { bound(tile); }});
  all.push_back(
      {"solve", tiles, [this](std::size_t tile, Progress& progress) { solve(tile, progress); }, true});
  return all;
}

std::size_t TiledDistances::references_in(const Selection& tile) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(tile.ids, request_.reference_rows()) -
                                  tile.ids.begin());
}

void TiledDistances::bound(std::size_t tile) {
  const Selection points = cutting_.tile(tile);
  scratch_.put(entry_name("bound", tile),
               std::array{Extent::of(std::span(points.positions).first(references_in(points)))});
}

const std::vector<TiledDistances::Extent>& TiledDistances::extents() const {
  return extents_.get([this] {
    std::vector<Extent> all;
    std::size_t points = 0;
    for (std::size_t tile = 0; tile < cutting_.layout().tiles(); ++tile)
      points += all.emplace_back(scratch_.open(entry_name("bound", tile)).one<Extent>(0)).count;
    if (std::cmp_less(points, request_.options.k))
      throw Error("k is " + std::to_string(request_.options.k) + ", and the reference has " +
                  counted(points, "point") + " with a usable position");
    return all;
  });
}

void TiledDistances::search(std::size_t other, std::span<const Vec3d> queries, std::span<double> distances,
                            Progress& progress) {
  const auto k = static_cast<std::size_t>(request_.options.k);
  const Extent& theirs = extents()[other];
  std::vector<std::uint32_t> asking;
  for (std::uint32_t query = 0; query < queries.size(); ++query) {
    if (theirs.distance_to({1, queries[query], queries[query]}) < std::abs(distances[query * k + k - 1]))
      asking.push_back(query);
  }
  if (asking.empty()) return;
  const Selection reference = cutting_.tile(other);
  std::vector<std::uint32_t> offered(theirs.count);
  std::iota(offered.begin(), offered.end(), 0U);
  const nearest::PointSet reference_set = set_of_rows(reference.positions, offered);
  const nearest::PointSet query_set = set_of_rows(queries, asking);
  const nearest::Options options{static_cast<int>(std::min(k, theirs.count)), request_.options.precision};
  const nearest::Matches matches = [&] {
    const std::scoped_lock lock(searching_);
    Notes unused;
    return nearest::find_nearest(workers_.crew(), reference_set, query_set, options, progress, unused);
  }();

  std::vector<double> both;
  for (std::size_t index = 0; index < asking.size(); ++index) {
    const std::span best = distances.subspan(asking[index] * k, k);
    both.assign(best.begin(), best.end());
    for (std::size_t match = index * matches.k(); match < (index + 1) * matches.k(); ++match) {
      const std::uint32_t row = matches.rows[match];
      if (row == nearest::no_match) continue;
      const bool is_behind =
          dot(queries[asking[index]] - reference.positions[row], Vec3d::of(reference.normals[row])) < 0;
      const double distance = matches.distances[match];
      both.insert(std::ranges::upper_bound(both, distance, {}, [](double own) { return std::abs(own); }),
                  is_behind ? -distance : distance);
    }
    std::copy_n(both.begin(), k, best.begin());
  }
}

void TiledDistances::solve(std::size_t tile, Progress& progress) {
  const auto k = static_cast<std::size_t>(request_.options.k);
  const Selection points = cutting_.tile(tile);
  const std::size_t references = references_in(points);
  const std::span queries = std::span(points.positions).subspan(references);
  const Extent own = Extent::of(queries);
  std::vector<std::pair<double, std::size_t>> others;
  for (std::size_t other = 0; other < extents().size() && !queries.empty(); ++other) {
    if (extents()[other].count > 0)
      others.emplace_back(other == tile ? -1 : own.distance_to(extents()[other]), other);
  }
  std::ranges::sort(others);
  RawVector<double> distances(queries.size() * k, unreached);
  for (const auto& [gap, other] : others) {
    double farthest = 0;
    for (const double distance : distances) farthest = std::max(farthest, std::abs(distance));
    if (farthest <= gap) break;
    search(other, queries, distances, progress);
  }
  std::ranges::replace(distances, unreached, std::numeric_limits<double>::quiet_NaN());
  const auto nearest_of = [&](std::size_t query) { return distances[query * k]; };
  scratch_.put(entry_name("solve", tile), distances,
               std::array{nearest::statistics_of(queries.size(), nearest_of, request_.tolerance)},
               std::array{references});
}

RawVector<double> TiledDistances::distances_of(std::size_t piece) const {
  const auto k = static_cast<std::size_t>(request_.options.k);
  RawVector<double> by_row(cutting_.survey().rows_of(piece) * k, std::numeric_limits<double>::quiet_NaN());
  cutting_.gather(piece, [&](const Slice& slice, std::span<const std::uint32_t> rows) {
    const Entry entry = scratch_.open(entry_name("solve", slice.tile));
    const std::size_t first = slice.first_own - entry.one<std::size_t>(distances_entry::references);
    const auto distances = entry.part<double>(distances_entry::distances, first * k, slice.own * k);
    for (std::size_t index = 0; index < rows.size(); ++index)
      std::copy_n(&distances[index * k], k, &by_row[rows[index] * k]);
  });
  return by_row;
}

nearest::Statistics TiledDistances::statistics() const {
  nearest::Statistics all;
  for (std::size_t tile = 0; tile < cutting_.layout().tiles(); ++tile)
    all = joint_statistics(
        all, scratch_.open(entry_name("solve", tile)).one<nearest::Statistics>(distances_entry::statistics));
  return all;
}

}  // namespace urchin::tiles
