#include <array>
#include <vector>

#include <thrust/fill.h>

#include "core/cloud/normals_options.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/cloud/stages/tree_walk.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

class PointSearcher {
 public:
  URCHIN_PORTABLE PointSearcher(const SearchArrays& arrays, uint32_t slot, KeyHeap<1>& nearest)
      : arrays_(arrays), query_(arrays.points[slot]), nearest_(nearest) {}

  [[nodiscard]] URCHIN_PORTABLE bool wants(const Node& node) const {
    return least_key(node, query_.position) < nearest_.worst();
  }

  [[nodiscard]] URCHIN_PORTABLE Descent choose(const Node& left, const Node& right) const {
    const Key left_key = least_key(left, query_.position);
    const Key right_key = least_key(right, query_.position);
    return {left_key < nearest_.worst(), right_key < nearest_.worst(), right_key < left_key};
  }

  URCHIN_PORTABLE void scan(uint32_t leaf) {
    const uint32_t end = std::min((leaf + 1) * leaf_size, arrays_.count);
    for (uint32_t slot = leaf * leaf_size; slot < end; ++slot) {
      const Point& point = arrays_.points[slot];
      const Key key = key_of(squared_distance(point.position, query_.position), point.row);
      if (key < nearest_.worst() && point.row != query_.row) nearest_.insert(key);
    }
  }

 private:
  const SearchArrays& arrays_;
  Point query_;
  KeyHeap<1>& nearest_;
};

struct SearchFromSlot {
  SearchArrays arrays;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    std::array<Key, k_range.maximum> storage;
    KeyHeap<1> nearest(storage.data(), arrays.layout.k);
    PointSearcher searcher(arrays, slot, nearest);
    walk_tree(arrays, slot / leaf_size, searcher);
    nearest.record(arrays, slot);
  }
};

/// Keys carry rows, to break ties; the result wants slots.
Buffer<uint32_t> slots_by_row(Device& device, const SpatialTree& tree) {
  Buffer<uint32_t> buffer(device, tree.rows);
  uint32_t* slots = buffer.data();
  const Point* points = tree.points.data();
  gpu::for_each_index(device, tree.points.size(),
                      [=] URCHIN_PORTABLE(uint32_t slot) { slots[points[slot].row] = slot; });
  return buffer;
}

}  // namespace

template <>
Neighbours find_neighbours<gpu::this_backend>(Device& device, const SpatialTree& tree, uint32_t k,
                                              [[maybe_unused]] Search search, const Progress& progress) {
  const auto count = static_cast<uint32_t>(tree.points.size());
  const TiledLayout layout{std::min(k, std::max(count, 1U) - 1)};
  if (layout.k == 0) {
    const std::vector<float> no_reach(count, 0);
    return {layout, {device, 0}, Buffer<float>::upload(device, no_reach)};
  }

  Neighbours found{layout, {device, layout.size_for(count)}, {device, count}};
  const std::size_t last_tile = layout.size_for(1);  // partly padding, which no search writes
  thrust::fill_n(gpu::on(device), found.table.end() - last_tile, last_tile, 0U);
  const Buffer<uint32_t> slot_of_row = slots_by_row(device, tree);
  const SearchArrays arrays{.points = tree.points.data(),
                            .nodes = tree.nodes.data(),
                            .slot_of_row = slot_of_row.data(),
                            .count = count,
                            .first_leaf = static_cast<uint32_t>(tree.nodes.size() / 2),
                            .layout = layout,
                            .neighbours = found.table.data(),
                            .squared_reach = found.squared_reach.data()};
#ifdef __CUDACC__
  if (search == Search::tuned) {
    gpu::in_batches(device, count, layout.k, progress, gpu::Report::progress,
                    [&](uint32_t first, uint32_t size) { search_in_packets(device, arrays, first, size); });
    return found;
  }
#endif
  gpu::for_each_in_batches(device, count, layout.k, progress, gpu::Report::progress, SearchFromSlot{arrays});
  return found;
}

}  // namespace urchin::cloud
