#pragma once

#include <cstdint>

#include <cuda/std/bit>

#include "gpu/cloud/search/search.hpp"
#include "gpu/runtime/outward_walk.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// A squared distance above a row. Keys order as neighbours do: by distance, then by row.
using Key = std::uint64_t;

URCHIN_PORTABLE constexpr Key key_of(float squared_distance, std::uint32_t row) {
  return Key{cuda::std::bit_cast<std::uint32_t>(squared_distance)} << 32U | row;
}
URCHIN_PORTABLE constexpr std::uint32_t row_of(Key key) { return static_cast<std::uint32_t>(key); }
URCHIN_PORTABLE constexpr float distance_of(Key key) {
  return cuda::std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32U));
}

/// Worse than any point's key, and equal to an empty node's.
inline constexpr Key no_key = Key{0x7F800000} << 32U | no_row;

URCHIN_PORTABLE inline float clamped(float value, float low, float high) {
#ifdef __CUDA_ARCH__
  return fmaxf(low, fminf(value, high));
#else
  return std::max(low, std::min(value, high));
#endif
}

/// No point in `node` has a lower key. That holds in floats too, because this is the points' own
/// formula, and rounding keeps order.
URCHIN_PORTABLE inline Key least_key(const Node& node, Vec3 query) {
  const Box& box = node.box;
  const Vec3 nearest{clamped(query.x, box.low.x, box.high.x), clamped(query.y, box.low.y, box.high.y),
                     clamped(query.z, box.low.z, box.high.z)};
  return key_of(squared_distance(nearest, query), node.first_row);
}

/// What a search reads and where it writes.
struct SearchArrays : BoxArrays {
  const std::uint32_t* slot_of_row;
  TiledLayout layout;
  std::uint32_t* neighbours;
  float* squared_reach;

  URCHIN_PORTABLE void record(std::uint32_t slot, std::uint32_t rank, Key key) const {
    neighbours[layout.at(slot, rank)] = slot_of_row[row_of(key)];
    if (rank + 1 == layout.k) squared_reach[slot] = distance_of(key);
  }
};

using gpu::Descent;

template <class Searcher>
URCHIN_PORTABLE void walk_tree(const SearchArrays& tree, std::uint32_t home, Searcher& searcher) {
  gpu::walk_outward(tree.nodes, tree.first_leaf, home, searcher);
}

/// The k lowest keys so far, as a binary max-heap whose entries lie `stride` apart.
template <std::uint32_t stride>
class KeyHeap {
 public:
  URCHIN_PORTABLE KeyHeap(Key* storage, std::uint32_t k) : keys_(storage), k_(k) {
    for (std::uint32_t index = 0; index < k; ++index) at(index) = no_key;
  }

  [[nodiscard]] URCHIN_PORTABLE Key worst() const { return worst_; }

  /// `key` must be better than `worst()`.
  URCHIN_PORTABLE void insert(Key key) {
    sift_down(key, k_);
    worst_ = at(0);
  }

  /// Empties the heap into the result.
  URCHIN_PORTABLE void record(const SearchArrays& arrays, std::uint32_t slot) {
    for (std::uint32_t rank = k_; rank-- > 0;) {
      arrays.record(slot, rank, at(0));
      sift_down(at(rank), rank);
    }
  }

 private:
  URCHIN_PORTABLE Key& at(std::uint32_t index) { return keys_[std::size_t{index} * stride]; }

  URCHIN_PORTABLE void sift_down(Key key, std::uint32_t size) {
    std::uint32_t hole = 0;
    for (std::uint32_t child = 1; child < size; child = 2 * hole + 1) {
      const Key left = at(child);
      const Key right = at(std::min(child + 1, size - 1));
      const Key larger = std::max(left, right);
      if (larger <= key) break;
      at(hole) = larger;
      hole = child + static_cast<std::uint32_t>(right > left);
    }
    at(hole) = key;
  }

  Key* keys_;
  std::uint32_t k_;
  Key worst_ = no_key;
};

/// Collects the neighbours of the point in one slot.
class PointSearcher {
 public:
  URCHIN_PORTABLE PointSearcher(const SearchArrays& arrays, std::uint32_t slot, KeyHeap<1>& nearest)
      : arrays_(arrays), query_(arrays.points[slot]), nearest_(nearest) {}

  [[nodiscard]] URCHIN_PORTABLE bool wants(const Node& node) const {
    return least_key(node, query_.position) < nearest_.worst();
  }

  [[nodiscard]] URCHIN_PORTABLE Descent choose(const Node& left, const Node& right) const {
    const Key left_key = least_key(left, query_.position);
    const Key right_key = least_key(right, query_.position);
    return {left_key < nearest_.worst(), right_key < nearest_.worst(), right_key < left_key};
  }

  URCHIN_PORTABLE void scan(std::uint32_t leaf) {
    const IndexRange slots = arrays_.points_in(leaf);
    for (std::uint32_t slot = slots.first; slot < slots.end; ++slot) {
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

/// Keys carry rows, to break ties; the result wants slots.
inline Buffer<std::uint32_t> slots_by_row(Device& device, const SpatialTree& tree) {
  Buffer<std::uint32_t> buffer(device, tree.rows);
  std::uint32_t* slots = buffer.data();
  const Point* points = tree.points.data();
  gpu::for_each_index(device, tree.points.size(),
                      [=] URCHIN_PORTABLE(std::uint32_t slot) { slots[points[slot].row] = slot; });
  return buffer;
}

}  // namespace URCHIN_BACKEND_NAMESPACE

#ifdef __CUDACC__
/// Searches for `count` slots from `first`, a multiple of `leaf_size`, a warp to a leaf.
void search_in_packets(Device& device, const SearchArrays& arrays, std::uint32_t first, std::uint32_t count);
#endif

}  // namespace urchin::cloud
