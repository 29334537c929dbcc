#include <array>
#include <vector>

#include <thrust/fill.h>

#include "core/cloud/normals_options.hpp"
#include "gpu/cloud/search/search.hpp"
#include "gpu/cloud/search/tree_walk.hpp"
#include "gpu/runtime/portable.hpp"

#ifndef __CUDACC__
#include "gpu/cloud/search/lane_search.hpp"
#endif

namespace urchin::cloud {
namespace {

using std::uint32_t;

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

}  // namespace

template <>
Neighbours find_neighbours<gpu::this_backend>(Device& device, const SpatialTree& tree, uint32_t k,
                                              Search search, const Progress& progress) {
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
  const SearchArrays arrays{tree.arrays(), slot_of_row.data(), layout, found.table.data(),
                            found.squared_reach.data()};
#ifdef __CUDACC__
  if (search == Search::tuned) {
    gpu::in_batches(device, count, layout.k, progress, gpu::Report::progress,
                    [&](uint32_t first, uint32_t size) { search_in_packets(device, arrays, first, size); });
    return found;
  }
#else
  if (search == Search::tuned && gpu::lanes::has_avx2()) {
    constexpr uint32_t lanes = LaneSearcher::lanes;
    gpu::for_each_in_batches(device, (count + lanes - 1) / lanes, layout.k, progress, gpu::Report::progress,
                             [&arrays](uint32_t packet) { search_in_lanes(arrays, packet * lanes); });
    return found;
  }
#endif
  gpu::for_each_in_batches(device, count, layout.k, progress, gpu::Report::progress, SearchFromSlot{arrays});
  return found;
}

}  // namespace urchin::cloud
