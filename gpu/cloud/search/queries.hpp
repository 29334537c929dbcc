#pragma once

#include "gpu/cloud/search/search.hpp"
#include "gpu/cloud/search/traversal.hpp"
#include "gpu/runtime/outward_walk.hpp"

// Questions to a SpatialTree about any place, which need not be one of its points.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

constexpr float squared_distance_to(const Box& box, Vec3 point) {
  // NOLINTBEGIN(modernize-min-max-use-initializer-list): a card would keep such a list in memory
  const Vec3 outside{std::max(std::max(box.low.x - point.x, point.x - box.high.x), 0.0F),
                     std::max(std::max(box.low.y - point.y, point.y - box.high.y), 0.0F),
                     std::max(std::max(box.low.z - point.z, point.z - box.high.z), 0.0F)};
  // NOLINTEND(modernize-min-max-use-initializer-list)
  return dot(outside, outside);
}

/// Calls `take(slot, squared distance)` for the points in a ball, in curve order. `squared_radius` may shrink
/// meanwhile.
template <class Take>
URCHIN_PORTABLE void visit_within(const BoxArrays& tree, Vec3 centre, const float& squared_radius,
                                  const Take& take) {
  const auto judge = [&](std::uint32_t node) {
    return squared_distance_to(tree.nodes[node].box, centre) < squared_radius ? Visit::open : Visit::skip;
  };
  walk_depth_first(tree, judge, [&](std::uint32_t entry) {
    const std::uint32_t slot = tree.point_of(entry);
    const float square = squared_distance(tree.points[slot].position, centre);
    if (square < squared_radius) take(slot, square);
  });
}

struct NearestSearcher {
  const BoxArrays& tree;
  Vec3 query;
  float square;
  std::uint32_t slot = no_row;

  [[nodiscard]] constexpr bool wants(const Node& node) const {
    return squared_distance_to(node.box, query) < square;
  }
  [[nodiscard]] constexpr gpu::Descent choose(const Node& left, const Node& right) const {
    const float to_left = squared_distance_to(left.box, query);
    const float to_right = squared_distance_to(right.box, query);
    return {to_left < square, to_right < square, to_right < to_left};
  }
  constexpr void scan(std::uint32_t leaf) {
    const IndexRange slots = tree.points_in(leaf);
    for (std::uint32_t other = slots.first; other < slots.end; ++other) {
      const float own = squared_distance(tree.points[other].position, query);
      slot = own < square ? other : slot;
      square = std::min(own, square);
    }
  }
};

/// The slot of the nearest point within `reach`; else `no_row`.
URCHIN_PORTABLE inline std::uint32_t nearest_slot(const BoxArrays& tree, Vec3 query, float reach) {
  NearestSearcher searcher{tree, query, reach * reach};
  gpu::walk_from_root(tree.nodes, tree.first_leaf, searcher);
  return searcher.slot;
}

/// A tree over the finite positions.
inline SpatialTree tree_over(const Buffer<Vec3>& positions, const Progress& progress) {
  Device& device = *positions.device();
  return build_tree<gpu::this_backend>(
      device, order_along_curve<gpu::this_backend>(device, positions, progress), positions.size());
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
