#include <thrust/fill.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include "gpu/cloud/search/hilbert.hpp"
#include "gpu/cloud/search/search.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using gpu::for_each_index;
using gpu::on;
using gpu::tabulated;
using std::uint32_t;
using std::uint64_t;

/// Sorts after every place on the curve.
constexpr uint64_t unplaced_key = ~uint64_t{0};

struct Group {
  Box box;
  uint32_t count = 0;

  /// Too many points for a leaf, and not all in one place.
  [[nodiscard]] constexpr bool needs_order() const { return count > leaf_size && box.longest_side() > 0; }
};

struct JoinGroups {
  constexpr Group operator()(const Group& a, const Group& b) const {
    return {a.box | b.box, a.count + b.count};
  }
};

/// The point at `index`, or at `rows[index]` if there are rows.
struct GroupOfOne {
  const Vec3* positions;
  const uint32_t* rows;

  constexpr Group operator()(uint32_t index) const {
    const Vec3 position = positions[rows == nullptr ? index : rows[index]];
    return is_finite(position) ? Group{Box::around(position), 1} : Group{};
  }
};

/// Rows in their order so far. Neighbours with equal keys are not yet told apart.
struct Order {
  Buffer<uint64_t> keys;
  Buffer<uint32_t> rows;
  uint32_t count;
};

void sort_by_key(Device& device, Buffer<uint64_t>& keys, Buffer<uint32_t>& values) {
  thrust::stable_sort_by_key(on(device), keys.data(), keys.end(), values.data());
}

Order first_order(Device& device, const Buffer<Vec3>& input) {
  const Vec3* positions = input.data();
  const auto groups = tabulated(GroupOfOne{positions, nullptr});
  const Group all = thrust::reduce(on(device), groups, groups + std::ssize(input), Group{}, JoinGroups{});

  Order order{{device, input.size()}, {device, input.size()}, all.count};
  uint64_t* keys = order.keys.data();
  uint32_t* rows = order.rows.data();
  for_each_index(device, input.size(), [=] URCHIN_PORTABLE(uint32_t row) {
    keys[row] = is_finite(positions[row]) ? hilbert_key(positions[row], all.box) : unplaced_key;
    rows[row] = row;
  });
  sort_by_key(device, order.keys, order.rows);
  return order;
}

/// The slots of crowded cells: those in a run of equal keys that is longer than a leaf.
Buffer<uint32_t> crowded_slots(Device& device, const Order& order) {
  const uint64_t* keys = order.keys.data();
  const uint32_t count = order.count;
  return gpu::indices_where(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    uint32_t first = slot;
    while (first > 0 && slot - first < leaf_size && keys[first - 1] == keys[slot]) --first;
    return first + leaf_size < count && keys[first + leaf_size] == keys[slot];
  });
}

/// Puts the points of each crowded cell along a curve through their own box, which is 2^21 times
/// smaller. Without this, one far outlier would drop a whole scan into a single unordered cell.
/// Returns whether there was anything to order.
bool refine(Device& device, const Vec3* positions, Order& order) {
  const Buffer<uint32_t> crowded = crowded_slots(device, order);
  if (crowded.empty()) return false;
  const std::size_t count = crowded.size();
  const uint32_t* slots = crowded.data();
  uint64_t* keys = order.keys.data();
  uint32_t* rows = order.rows.data();

  Buffer<uint32_t> cell_buffer(device, count);
  Buffer<uint32_t> member_buffer(device, count);
  uint32_t* cells = cell_buffer.data();
  uint32_t* members = member_buffer.data();
  for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    cells[index] = index > 0 && keys[slots[index]] != keys[slots[index - 1]] ? 1 : 0;
    members[index] = rows[slots[index]];
  });
  thrust::inclusive_scan(on(device), cells, cells + count, cells);

  Buffer<Group> group_buffer(device, cell_buffer.download_at(count - 1) + 1);
  const Group* groups = group_buffer.data();
  thrust::reduce_by_key(on(device), cells, cells + count, tabulated(GroupOfOne{positions, members}),
                        thrust::make_discard_iterator(), group_buffer.data(), cuda::std::equal_to<>(),
                        JoinGroups{});
  const auto needs_order = [=] URCHIN_PORTABLE(uint32_t cell) { return groups[cell].needs_order(); };
  if (gpu::count_where(device, group_buffer.size(), needs_order) == 0) return false;

  // Two stable sorts, by the finer key and then by cell, of indices into `members`.
  Buffer<uint64_t> sort_key_buffer(device, count);
  Buffer<uint32_t> sorted_buffer(device, count);
  uint64_t* sort_keys = sort_key_buffer.data();
  uint32_t* sorted = sorted_buffer.data();
  const auto finer_key = [=] URCHIN_PORTABLE(uint32_t index) {
    return hilbert_key(positions[members[index]], groups[cells[index]].box);
  };
  for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    sort_keys[index] = finer_key(index);
    sorted[index] = index;
  });
  sort_by_key(device, sort_key_buffer, sorted_buffer);
  for_each_index(device, count,
                 [=] URCHIN_PORTABLE(uint32_t index) { sort_keys[index] = cells[sorted[index]]; });
  sort_by_key(device, sort_key_buffer, sorted_buffer);

  // From here on keys need only differ where cells do: a running count of the borders.
  for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    rows[slots[index]] = members[sorted[index]];
    sort_keys[index] = finer_key(sorted[index]);
  });
  thrust::fill_n(on(device), keys, order.count, uint64_t{1});
  for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    if (index > 0 && cells[index] == cells[index - 1] && sort_keys[index] == sort_keys[index - 1])
      keys[slots[index]] = 0;
  });
  thrust::inclusive_scan(on(device), keys, keys + order.count, keys);
  return true;
}

Buffer<Point> gather(Device& device, const Vec3* positions, const Order& order) {
  Buffer<Point> buffer(device, order.count);
  Point* points = buffer.data();
  const uint32_t* rows = order.rows.data();
  for_each_index(device, order.count,
                 [=] URCHIN_PORTABLE(uint32_t slot) { points[slot] = {positions[rows[slot]], rows[slot]}; });
  return buffer;
}

}  // namespace

template <>
Buffer<Point> order_along_curve<gpu::this_backend>(Device& device, const Buffer<Vec3>& positions,
                                                   const Progress& progress) {
  Order order = first_order(device, positions);
  progress.advance(3, 4);
  while (refine(device, positions.data(), order)) progress.throw_if_cancelled();
  return gather(device, positions.data(), order);
}

}  // namespace urchin::cloud
