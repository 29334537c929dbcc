#include "core/cloud/formats/copc_octree.hpp"

#include <algorithm>

#include <tbb/concurrent_vector.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_sort.h>

#include "core/cloud/morton.hpp"
#include "core/raw_vector.hpp"

namespace urchin::cloud {
namespace {

constexpr unsigned key_levels = 21;    // three bits each fill a 64-bit Morton key
constexpr unsigned sample_levels = 7;  // a node samples a grid of 128 cells a side
constexpr std::size_t largest_leaf = 50'000;

struct KeyedRow {
  std::uint64_t key;
  std::uint32_t row;

  friend auto operator<=>(const KeyedRow&, const KeyedRow&) = default;
};

/// The part of a key that names its cell at that depth.
constexpr std::uint64_t cell_of(const KeyedRow& point, unsigned depth) {
  return point.key >> (3 * (key_levels - depth));
}

/// Moves the middle point of each cell at that depth to the front, and counts them. The rest stay in order.
std::size_t take_sample(std::span<KeyedRow> points, unsigned depth) {
  std::vector<KeyedRow> sample;
  std::size_t rest = points.size();
  for (std::size_t end = points.size(), first = end; end > 0; end = first) {
    const std::uint64_t cell = cell_of(points[end - 1], depth);
    while (first > 0 && cell_of(points[first - 1], depth) == cell) --first;
    const std::size_t middle = (first + end) / 2;
    sample.push_back(points[middle]);
    for (std::size_t index = end; index-- > first;) {
      if (index != middle) points[--rest] = points[index];
    }
  }
  std::ranges::copy(sample, points.begin());
  return sample.size();
}

/// The children of a node, each with those of its remaining points that lie in it.
std::vector<CopcOctree::Node> children_of(const CopcOctree::Node& node, std::size_t taken,
                                          std::span<const KeyedRow> all) {
  const auto [depth, x, y, z] = node.key;
  const auto octant_of = [child_depth = static_cast<unsigned>(depth + 1)](const KeyedRow& point) {
    return static_cast<std::int32_t>(cell_of(point, child_depth) & 7U);
  };
  std::vector<CopcOctree::Node> children;
  for (std::size_t first = node.first + taken; first < node.first + node.count;
       first += children.back().count) {
    const std::span rest = all.subspan(first, node.first + node.count - first);
    const std::int32_t octant = octant_of(rest.front());
    children.push_back(
        {{depth + 1, 2 * x + octant % 2, 2 * y + octant / 2 % 2, 2 * z + octant / 4},
         first,
         static_cast<std::size_t>(std::ranges::upper_bound(rest, octant, {}, octant_of) - rest.begin())});
  }
  return children;
}

}  // namespace

CopcOctree copc_octree_of(const PointCloud& cloud, std::span<const std::uint32_t> rows, double margin,
                          const Progress& progress) {
  const FiniteBounds bounds = finite_bounds(cloud);
  CopcOctree tree;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    tree.centre[axis] = bounds.low[axis] / 2 + bounds.high[axis] / 2;
    tree.half_size = std::max(tree.half_size, bounds.high[axis] / 2 - bounds.low[axis] / 2 + margin);
  }
  tree.spacing = 2 * tree.half_size / (1U << sample_levels);

  const auto coordinates = cloud.coordinates();
  RawVector<KeyedRow> points(rows.size());
  tbb::parallel_for(std::size_t{0}, rows.size(), [&](std::size_t index) {
    constexpr double cells = 1U << key_levels;
    std::uint64_t key = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double share =
          (coordinates[axis]->at(rows[index]) - tree.centre[axis]) / (2 * tree.half_size) + 0.5;
      key |= spread_bits(static_cast<std::uint64_t>(std::clamp(share * cells, 0.0, cells - 1))) << axis;
    }
    points[index] = {key, rows[index]};
  });
  tbb::parallel_sort(points.begin(), points.end());

  tree.rows.resize(rows.size());
  tbb::concurrent_vector<CopcOctree::Node> nodes;
  const std::array root{CopcOctree::Node{{0, 0, 0, 0}, 0, points.size()}};
  tbb::parallel_for_each(root, [&](const CopcOctree::Node& node, tbb::feeder<CopcOctree::Node>& feeder) {
    progress.throw_if_cancelled();
    const std::span own = std::span(points).subspan(node.first, node.count);
    const unsigned grid_depth = static_cast<unsigned>(node.key[0]) + sample_levels;
    const std::size_t taken =
        own.size() <= largest_leaf || grid_depth >= key_levels ? own.size() : take_sample(own, grid_depth);
    for (const CopcOctree::Node& child : children_of(node, taken, points)) feeder.add(child);
    // In the order of the scan, which is what LAZ compresses best.
    const std::span held = std::span(tree.rows).subspan(node.first, taken);
    std::ranges::transform(own.first(taken), held.begin(), &KeyedRow::row);
    std::ranges::sort(held);
    nodes.push_back({node.key, node.first, taken});
  });
  tree.nodes.assign(nodes.begin(), nodes.end());
  std::ranges::sort(tree.nodes, {}, &CopcOctree::Node::key);
  return tree;
}

}  // namespace urchin::cloud
