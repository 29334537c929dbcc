// Each point is judged beside its own neighbours, so that the far and sparse parts of a scan stay.

#include "gpu/clean/outliers.hpp"

#include <cuda/std/bit>

#include "gpu/cloud/search/queries.hpp"
#include "gpu/cloud/stages/local_spread.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/disjoint_sets.hpp"

namespace urchin::clean {
namespace {

using cloud::no_row;
using gpu::Buffer;
using std::uint32_t;

constexpr uint32_t judges = 12;
/// Neighbours lie on no surface or line if this share of their variance is across their plane.
constexpr float least_scatter = 0.06F;
/// Through how many small clusters in a row one may hang on a large one.
constexpr int most_hops = 8;

using Graph = cloud::Neighbourhoods;

/// By slot, the mean distance to the neighbours.
Buffer<float> measure_gaps(gpu::Device& device, std::size_t count, Graph graph) {
  return gpu::tabulate<float>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    float sum = 0;
    for (uint32_t rank = 0; rank < judges; ++rank) sum += graph.distance(slot, graph.neighbour(slot, rank));
    return sum / judges;
  });
}

/// An outlier's gap is too wide for at least a third of its neighbours.
Buffer<Verdict> judge_points(gpu::Device& device, std::size_t count, Graph graph, const float* gaps,
                             float threshold) {
  return gpu::tabulate<Verdict>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    uint32_t against = 0;
    for (uint32_t rank = 0; rank < judges; ++rank)
      against += gaps[slot] > threshold * gaps[graph.neighbour(slot, rank)] ? 1 : 0;
    return 3 * against >= judges ? Verdict::outlier : Verdict::kept;
  });
}

/// By slot, the lowest slot of its cluster. No link is longer than the gap at either end allows.
Buffer<uint32_t> find_clusters(gpu::Device& device, std::size_t count, Graph graph, const float* gaps,
                               const Verdict* verdicts, float threshold) {
  Buffer<uint32_t> parents = gpu::numbered(device, count);
  const gpu::DisjointSets sets{parents.data()};
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    for (uint32_t rank = 0; rank < judges && verdicts[slot] == Verdict::kept; ++rank) {
      const uint32_t other = graph.neighbour(slot, rank);
      if (verdicts[other] == Verdict::kept &&
          graph.distance(slot, other) <= threshold * std::min(gaps[slot], gaps[other]))
        sets.join(slot, other);
    }
  });
  return gpu::names_of_sets(std::move(parents));
}

struct Cluster {
  std::uint64_t squared_width;  ///< The bits of a float: the furthest from its first point.
  uint32_t points;
  uint32_t fog;   ///< Points that are sparse for this cloud, and lie on no surface.
  uint32_t hops;  ///< From a large cluster; `no_row` if none leads to it.
  uint32_t padding;

  [[nodiscard]] constexpr bool is_fog() const { return 2 * std::size_t{fog} > points; }
};

/// Adds runs of points to their clusters, which seldom change within a run.
struct SumClusters {
  static constexpr uint32_t run_length = 16;

  const cloud::Point* points;
  const cloud::Plane* planes;
  const float* gaps;
  const uint32_t* names;
  uint32_t count;
  float widest_gap;
  Cluster* clusters;

  URCHIN_PORTABLE void operator()(uint32_t run) const {
    const uint32_t end = std::min((run + 1) * run_length, count);
    Cluster sum{};
    float square = 0;
    for (uint32_t slot = run * run_length; slot < end; ++slot) {
      const uint32_t name = names[slot];
      ++sum.points;
      sum.fog += gaps[slot] > widest_gap && planes[slot].curvature > least_scatter ? 1 : 0;
      square = std::max(square, squared_distance(points[slot].position, points[name].position));
      if (slot + 1 < end && names[slot + 1] == name) continue;
      gpu::add_to(clusters[name].points, sum.points);
      if (sum.fog > 0) gpu::add_to(clusters[name].fog, sum.fog);
      gpu::raise_to(clusters[name].squared_width, cuda::std::bit_cast<uint32_t>(square));
      sum = {};
      square = 0;
    }
  }
};

/// A small cluster hangs on another if it is wider than the gap between them, as a piece of a far ring is.
struct ReachCluster {
  cloud::BoxArrays tree;
  const uint32_t* slots;
  const uint32_t* names;
  uint32_t hop;
  Cluster* clusters;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    Cluster& own = clusters[names[slots[index]]];
    if (gpu::load_shared(own.hops) != no_row) return;
    auto square = cuda::std::bit_cast<float>(static_cast<uint32_t>(own.squared_width));
    cloud::visit_within(tree, tree.points[slots[index]].position, square,
                        [&](uint32_t other, float /*square*/) {
                          if (gpu::load_shared(clusters[names[other]].hops) >= hop) return;
                          gpu::store_shared(own.hops, hop);
                          square = 0;
                        });
  }
};

void judge_clusters(const cloud::SpatialTree& tree, const Buffer<uint32_t>& cluster_names,
                    Buffer<Cluster>& cluster_buffer, const OutlierOptions& options, Verdict* verdicts,
                    const Progress& progress) {
  gpu::Device& device = *cluster_names.device();
  const std::size_t count = cluster_names.size();
  const uint32_t* names = cluster_names.data();
  Cluster* clusters = cluster_buffer.data();
  const std::size_t largest = options.cluster;
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    if (clusters[names[slot]].is_fog()) verdicts[slot] = Verdict::outlier;
    if (names[slot] == slot)
      clusters[slot].hops = verdicts[slot] == Verdict::kept && clusters[slot].points > largest ? 0 : +no_row;
  });
  const cloud::Point* points = tree.points.data();
  const std::uint8_t* goes_on = options.goes_on == nullptr ? nullptr : options.goes_on->data();
  gpu::for_each_index(device, goes_on == nullptr ? 0 : count, [=] URCHIN_PORTABLE(uint32_t slot) {
    if (goes_on[points[slot].row] != 0 && verdicts[slot] == Verdict::kept)
      gpu::store_shared(clusters[names[slot]].hops, 0U);
  });
  const auto is_loose = [=] URCHIN_PORTABLE(uint32_t slot) {
    return verdicts[slot] == Verdict::kept && clusters[names[slot]].hops == no_row;
  };
  const auto is_in_large = [=] URCHIN_PORTABLE(uint32_t slot) { return clusters[names[slot]].hops == 0; };
  Buffer<uint32_t> loose = gpu::indices_where(device, count, is_loose);
  if (loose.empty() || gpu::count_where(device, count, is_in_large) == 0) return;
  for (uint32_t hop = 1; hop <= most_hops; ++hop) {
    gpu::for_each_in_batches(device, loose.size(), 64, progress, gpu::Report::nothing,
                             ReachCluster{tree.arrays(), loose.data(), names, hop, clusters});
    const std::size_t before = loose.size();
    loose = gpu::indices_where(device, count, is_loose);
    if (loose.size() == before) break;
  }
  const uint32_t* slots = loose.data();
  gpu::for_each_index(device, loose.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) { verdicts[slots[index]] = Verdict::detached; });
}

Buffer<Verdict> verdicts_by_slot(const cloud::SpatialTree& tree, const OutlierOptions& options,
                                 const Progress& progress) {
  constexpr gpu::Backend backend = gpu::this_backend;
  gpu::Device& device = *tree.points.device();
  const auto count = static_cast<uint32_t>(tree.points.size());
  if (count < least_points_to_judge) return gpu::filled(device, count, Verdict::kept);
  auto neighbours = cloud::find_neighbours<backend>(device, tree, judges, cloud::Search::tuned, progress);
  const Graph graph{tree.points.data(), neighbours.table.data(), neighbours.layout};
  const Buffer<float> gaps = measure_gaps(device, count, graph);
  Buffer<Verdict> verdicts = judge_points(device, count, graph, gaps.data(), options.threshold);
  const Buffer<uint32_t> names =
      find_clusters(device, count, graph, gaps.data(), verdicts.data(), options.threshold);
  const auto planes = cloud::fit_planes<backend>(device, tree.points, neighbours, progress);
  neighbours = {};
  auto clusters = gpu::filled(device, count, Cluster{});
  gpu::for_each_index(
      device, (count + SumClusters::run_length - 1) / SumClusters::run_length,
      SumClusters{tree.points.data(), planes.data(), gaps.data(), names.data(), count,
                  options.threshold * cloud::geometric_mean<backend>(device, gaps), clusters.data()});
  judge_clusters(tree, names, clusters, options, verdicts.data(), progress);
  return verdicts;
}

Buffer<Verdict> verdicts_by_row(const cloud::SpatialTree& tree, const Buffer<cloud::Duplicate>& duplicates,
                                const Buffer<Verdict>& by_slot) {
  gpu::Device& device = *by_slot.device();
  auto buffer = gpu::filled(device, tree.rows, Verdict::unplaced);
  Verdict* by_row = buffer.data();
  const Verdict* verdicts = by_slot.data();
  const cloud::Point* points = tree.points.data();
  const cloud::Duplicate* twins = duplicates.data();
  gpu::for_each_index(device, by_slot.size(),
                      [=] URCHIN_PORTABLE(uint32_t slot) { by_row[points[slot].row] = verdicts[slot]; });
  gpu::for_each_index(device, duplicates.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    by_row[twins[index].row] = verdicts[twins[index].slot];
  });
  return buffer;
}

}  // namespace

template <>
Buffer<Verdict> find_outliers<gpu::this_backend>(const Buffer<Vec3>& positions, const OutlierOptions& options,
                                                 const Progress& progress) {
  constexpr gpu::Backend backend = gpu::this_backend;
  gpu::Device& device = *positions.device();
  Buffer<cloud::Point> ordered = cloud::order_along_curve<backend>(device, positions, progress);
  const Buffer<cloud::Duplicate> duplicates = cloud::remove_duplicates<backend>(device, ordered, {});
  const cloud::SpatialTree tree = cloud::build_tree<backend>(device, std::move(ordered), positions.size());
  return verdicts_by_row(tree, duplicates, verdicts_by_slot(tree, options, progress));
}

}  // namespace urchin::clean
