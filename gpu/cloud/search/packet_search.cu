// The neighbour search as the GPU likes it. The 32 points of a leaf walk the tree together, one
// to a lane, so the walk never diverges, and every leaf they meet is loaded once for all of them.

#include <array>

#include "gpu/cloud/search/tree_walk.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

constexpr uint32_t lanes = 32;
constexpr uint32_t all_lanes = 0xFFFFFFFF;
static_assert(leaf_size == lanes && TiledLayout::tile == lanes);

/// The k lowest keys so far, ascending, in registers. They are the last k of `capacity`, behind
/// zeros that never move, so that no index depends on k.
template <uint32_t capacity>
class SortedKeys {
 public:
  static constexpr uint32_t warps = 4;
  static constexpr std::size_t shared_bytes(uint32_t /*k*/) { return 0; }

  __device__ explicit SortedKeys(uint32_t k) {
#pragma unroll
    for (uint32_t index = 0; index < capacity; ++index) keys_[index] = index + k < capacity ? 0 : no_key;
  }

  [[nodiscard]] __device__ Key worst() const { return keys_[capacity - 1]; }

  __device__ void insert(Key key) {
    bool before_this = true;
#pragma unroll
    for (uint32_t index = capacity - 1; index > 0; --index) {
      const bool before_previous = key < keys_[index - 1];
      if (before_this) keys_[index] = before_previous ? keys_[index - 1] : key;
      before_this = before_previous;
    }
    if (before_this) keys_[0] = key;
  }

  __device__ void record(const SearchArrays& arrays, uint32_t slot) const {
    const uint32_t unused = capacity - arrays.layout.k;
#pragma unroll
    for (uint32_t index = 0; index < capacity; ++index) {
      if (index >= unused) arrays.record(slot, index - unused, keys_[index]);
    }
  }

 private:
  std::array<Key, capacity> keys_;
};

/// For more keys than registers hold: a heap for each lane, interleaved in shared memory.
class SharedHeap : public KeyHeap<lanes> {
 public:
  static constexpr uint32_t warps = 1;
  static constexpr std::size_t shared_bytes(uint32_t k) { return sizeof(Key) * lanes * k; }

  __device__ explicit SharedHeap(uint32_t k) : KeyHeap(storage() + threadIdx.x, k) {}

 private:
  __device__ static Key* storage() {
    extern __shared__ Key heaps[];  // NOLINT(modernize-avoid-c-arrays): sized at the launch
    return heaps;
  }
};

__device__ bool any_lane(bool condition) { return __any_sync(all_lanes, static_cast<int>(condition)) != 0; }

__device__ uint32_t warp_maximum(uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(all_lanes, value);
#else
  for (int step = 1; step < warpSize; step *= 2) value = max(value, __shfl_xor_sync(all_lanes, value, step));
  return value;
#endif
}

template <class Nearest>
class PacketSearcher {
 public:
  __device__ PacketSearcher(const SearchArrays& arrays, uint32_t slot, Point* tile)
      : arrays_(arrays),
        slot_(slot),
        query_(arrays.points[slot].position),
        tile_(tile),
        nearest_(arrays.layout.k) {}

  [[nodiscard]] __device__ bool wants(const Node& node) const {
    return any_lane(least_key(node, query_) < nearest_.worst());
  }

  /// The order is that of the lane with the widest search. It has the most to lose: an outlier point
  /// led through a dense scan from the far side would improve on its neighbours at every leaf.
  [[nodiscard]] __device__ Descent choose(const Node& left, const Node& right) const {
    const Key left_key = least_key(left, query_);
    const Key right_key = least_key(right, query_);
    const Key worst = nearest_.worst();
    const uint32_t vote = min(left_key, right_key) < worst ? static_cast<uint32_t>(worst >> 32U) * 2 +
                                                                 static_cast<uint32_t>(right_key < left_key)
                                                           : 0;
    return {any_lane(left_key < worst), any_lane(right_key < worst), (warp_maximum(vote) & 1U) != 0};
  }

  /// Insertion costs ten times a distance, and the warp pays whenever any lane inserts. So lanes
  /// first mark their candidates, and then each works through its own, all at the same time.
  __device__ void scan(uint32_t leaf) {
    const uint32_t lane = threadIdx.x % lanes;
    const uint32_t loaded = leaf * leaf_size + lane;
    __syncwarp();
    tile_[lane] = loaded < arrays_.count ? arrays_.points[loaded] : Point{{infinity, 0, 0}, no_row};
    __syncwarp();

    const float reach = distance_of(nearest_.worst());
    uint32_t marks = 0;
#pragma unroll
    for (uint32_t index = 0; index < leaf_size; ++index) {
      const Point point = tile_[index];
      if (squared_distance(point.position, query_) <= reach) marks |= 1U << index;
    }
    if (leaf == slot_ / leaf_size) marks &= ~(1U << slot_ % leaf_size);

    for (; marks != 0; marks &= marks - 1) {
      const Point point = tile_[gpu::lowest_bit(marks)];
      const Key key = key_of(squared_distance(point.position, query_), point.row);
      if (key < nearest_.worst()) nearest_.insert(key);
    }
  }

  __device__ void record() { nearest_.record(arrays_, slot_); }

 private:
  const SearchArrays& arrays_;
  uint32_t slot_;
  Vec3 query_;
  Point* tile_;
  Nearest nearest_;
};

template <class Nearest>
__global__ void __launch_bounds__(Nearest::warps* lanes)
    search_packets(const SearchArrays arrays, uint32_t first, uint32_t end) {
  __shared__ std::array<std::array<Point, leaf_size>, Nearest::warps> tiles;
  const uint32_t slot = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (slot - slot % lanes >= end) return;
  // Lanes past the end repeat the last point, so that the warp stays whole.
  PacketSearcher<Nearest> searcher(arrays, min(slot, end - 1), tiles[threadIdx.x / lanes].data());
  walk_tree(arrays, slot / leaf_size, searcher);
  if (slot < end) searcher.record();
}

template <class Nearest>
void launch(Device& device, const SearchArrays& arrays, uint32_t first, uint32_t count) {
  constexpr uint32_t threads = Nearest::warps * lanes;
  const uint32_t blocks = (count + threads - 1) / threads;
  search_packets<Nearest>
      <<<blocks, threads, Nearest::shared_bytes(arrays.layout.k), gpu::stream_of(device)>>>(arrays, first,
                                                                                            first + count);
  gpu::check(cudaGetLastError(), "starting the neighbour search");
}

}  // namespace

void search_in_packets(Device& device, const SearchArrays& arrays, uint32_t first, uint32_t count) {
  const uint32_t k = arrays.layout.k;
  if (k <= 8) {
    launch<SortedKeys<8>>(device, arrays, first, count);
  } else if (k <= 16) {
    launch<SortedKeys<16>>(device, arrays, first, count);
  } else if (k <= 32) {
    launch<SortedKeys<32>>(device, arrays, first, count);
  } else {
    launch<SharedHeap>(device, arrays, first, count);
  }
}

}  // namespace urchin::cloud
