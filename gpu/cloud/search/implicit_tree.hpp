#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace urchin::cloud {

/// The indices from `first` up to `end`.
struct IndexRange {
  std::uint32_t first;
  std::uint32_t end;
};

/// The topology of every tree over points in curve order: a complete binary tree whose leaves are runs of
/// `leaf_points` consecutive points. The root is node 1, the children of node n are 2n and 2n + 1, and leaves
/// past the last point are empty. What the nodes store is in separate arrays: boxes in `BoxArrays`, balls
/// and masses in `ClusterArrays`. An entry is a node or a point, and the points follow the last node.
template <std::uint32_t leaf_points>
struct ImplicitTree {
  static constexpr std::uint32_t points_per_leaf = leaf_points;

  std::uint32_t first_leaf;  ///< Also the number of leaves.
  std::uint32_t count;       ///< Of points.

  [[nodiscard]] static ImplicitTree over(std::size_t points) {
    const auto size = static_cast<std::uint32_t>(points);
    return {std::bit_ceil((size + leaf_points - 1) / leaf_points), size};
  }

  [[nodiscard]] constexpr std::uint32_t entry_of(std::uint32_t point) const { return 2 * first_leaf + point; }
  [[nodiscard]] constexpr std::uint32_t point_of(std::uint32_t entry) const { return entry - 2 * first_leaf; }
  [[nodiscard]] constexpr std::uint32_t entries() const { return entry_of(count); }
  [[nodiscard]] constexpr bool is_node(std::uint32_t entry) const { return entry < 2 * first_leaf; }
  [[nodiscard]] constexpr bool is_leaf(std::uint32_t node) const { return node >= first_leaf; }

  /// `leaf` counts from 0.
  [[nodiscard]] constexpr IndexRange points_in(std::uint32_t leaf) const {
    const std::uint32_t first = std::min(leaf * leaf_points, count);
    return {first, std::min(first + leaf_points, count)};
  }

  /// As entries: two nodes, or a leaf's points.
  [[nodiscard]] constexpr IndexRange children(std::uint32_t node) const {
    if (!is_leaf(node)) return {2 * node, 2 * node + 2};
    const IndexRange points = points_in(node - first_leaf);
    return {entry_of(points.first), entry_of(points.end)};
  }
};

}  // namespace urchin::cloud
