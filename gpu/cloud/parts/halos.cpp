// A halo is found by the neighbour search itself, on the host, from the few points near the part's edge.
// So it holds exactly what is needed, and an outlier's long reach adds only its own neighbours.

#include <algorithm>
#include <array>
#include <iterator>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include "core/cloud/normals_options.hpp"
#include "gpu/cloud/parts/portion.hpp"
#include "gpu/cloud/search/tree_walk.hpp"
#include "gpu/cloud/surface/surface.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// The distinct slots that `emit(index, slots)` appends for the indices below `count`, ascending.
template <class Emit>
std::vector<uint32_t> distinct_slots(std::size_t count, const Emit& emit) {
  tbb::enumerable_thread_specific<std::vector<uint32_t>> by_thread;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, 64), [&](const auto& range) {
    std::vector<uint32_t>& found = by_thread.local();
    for (std::size_t index = range.begin(); index < range.end(); ++index) emit(index, found);
  });
  std::vector<uint32_t> all;
  for (const std::vector<uint32_t>& found : by_thread) all.insert(all.end(), found.begin(), found.end());
  tbb::parallel_sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

/// No two points, one in each box, are nearer, also after rounding.
float squared_gap(const Box& a, const Box& b) {
  const auto gap = [&](float Vec3::* axis) {
    return std::max({a.low.*axis - b.high.*axis, b.low.*axis - a.high.*axis, 0.0F});
  };
  const Vec3 step{gap(&Vec3::x), gap(&Vec3::y), gap(&Vec3::z)};
  return dot(step, step);
}

/// Whether a leaf outside `own` comes within `squared_reach` of `box`.
struct NearOutsider {
  const Node* nodes;
  Slots own;
  Box box;
  float squared_reach;

  // NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree
  [[nodiscard]] bool within(uint32_t node, std::size_t first, std::size_t width) const {
    const bool all_own = first >= own.first && first + width <= own.end();
    if (all_own || nodes[node].box.empty() || squared_gap(nodes[node].box, box) > squared_reach) return false;
    if (width == leaf_size) return !own.holds(static_cast<uint32_t>(first));
    return within(2 * node, first, width / 2) || within(2 * node + 1, first + width / 2, width / 2);
  }
};

}  // namespace

HaloFinder::HaloFinder(const SpatialTree& tree)
    : tree_(tree), slot_of_row_(slots_by_row(*tree.points.device(), tree)) {}

/// The own slots that may have one of their neighbours outside.
std::vector<uint32_t> HaloFinder::rim_of(Slots own, uint32_t k) const {
  const Node* nodes = tree_.nodes.data();
  const uint32_t first_leaf = tree_.arrays().first_leaf;
  return distinct_slots((own.count + leaf_size - 1) / leaf_size, [&](std::size_t index, auto& rim) {
    const auto first = static_cast<uint32_t>(own.first + index * leaf_size);
    const uint32_t leaf = first_leaf + first / leaf_size;
    // Neighbours are no further than the diagonal of any node that holds enough points.
    uint32_t node = leaf;
    for (std::size_t width = leaf_size; node > 1; width *= 2, node /= 2) {
      if (std::min(width, tree_.points.size() - first / width * width) > k) break;
    }
    const NearOutsider outsider{nodes, own, nodes[leaf].box,
                                squared_distance(nodes[node].box.low, nodes[node].box.high)};
    if (!outsider.within(1, 0, std::size_t{first_leaf} * leaf_size)) return;
    for (uint32_t slot = first; slot < std::min(first + leaf_size, own.end()); ++slot) rim.push_back(slot);
  });
}

std::vector<uint32_t> HaloFinder::neighbours_outside(Slots own, std::span<const uint32_t> slots, uint32_t k,
                                                     const Progress& progress) const {
  const SearchArrays arrays{tree_.arrays(), slot_of_row_.data(), {k}, nullptr, nullptr};
  return distinct_slots(slots.size(), [&](std::size_t index, auto& found) {
    progress.throw_if_cancelled();
    std::array<Key, k_range.maximum> keys;
    KeyHeap<1> nearest(keys.data(), k);
    PointSearcher searcher(arrays, slots[index], nearest);
    walk_tree(arrays, slots[index] / leaf_size, searcher);
    for (const Key key : std::span(keys).first(k)) {
      const uint32_t slot = arrays.slot_of_row[row_of(key)];
      if (!own.holds(slot)) found.push_back(slot);
    }
  });
}

std::vector<uint32_t> HaloFinder::halo_of(Slots own, uint32_t k, int further_steps,
                                          const Progress& progress) const {
  if (k == 0) return {};
  std::vector<uint32_t> halo = neighbours_outside(own, rim_of(own, k), k, progress);
  std::vector<uint32_t> newest = halo;
  for (int step = 0; step < further_steps; ++step) {
    const std::vector<uint32_t> reached = neighbours_outside(own, newest, std::min(k, voters), progress);
    newest.clear();
    std::ranges::set_difference(reached, halo, std::back_inserter(newest));
    std::ranges::inplace_merge(halo, halo.insert(halo.end(), newest.begin(), newest.end()));
  }
  return halo;
}

}  // namespace urchin::cloud
