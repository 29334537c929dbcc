#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/cloud/search/search.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// Points that coincide, to within the rounding of their largest coordinate, lie next to each other along the
/// curve.
struct IsDuplicate {
  const Point* points;
  const uint32_t* kept_rows;  ///< Ascending.
  uint32_t kept_count;

  constexpr bool operator()(uint32_t slot) const {
    if (slot == 0) return false;
    const Vec3 rounding = points[slot].position * 0x1p-25F;
    if (squared_distance(points[slot].position, points[slot - 1].position) > dot(rounding, rounding))
      return false;
    uint32_t low = 0;
    for (uint32_t high = kept_count; low < high;) {
      const uint32_t middle = (low + high) / 2;
      if (kept_rows[middle] < points[slot].row) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low == kept_count || kept_rows[low] != points[slot].row;
  }
};

Buffer<Duplicate> part_with_duplicates(Device& device, Buffer<Point>& point_buffer,
                                       IsDuplicate is_duplicate) {
  const Buffer<uint32_t> slot_buffer = gpu::indices_where(device, point_buffer.size(), is_duplicate);
  if (slot_buffer.empty()) return {};
  const uint32_t* slots = slot_buffer.data();
  const Point* points = point_buffer.data();
  // Of the slots before a duplicate's, `index` are duplicates too, and the last of the others is its own.
  auto duplicates = gpu::tabulate<Duplicate>(device, slot_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return Duplicate{points[slots[index]].row, slots[index] - index - 1};
  });
  Buffer<Point> distinct(device, point_buffer.size() - duplicates.size());
  thrust::copy_if(gpu::on(device), points, points + point_buffer.size(), gpu::Counter(0), distinct.data(),
                  [=] URCHIN_PORTABLE(uint32_t slot) { return !is_duplicate(slot); });
  point_buffer = std::move(distinct);
  return duplicates;
}

}  // namespace

template <>
Buffer<Duplicate> remove_duplicates<gpu::this_backend>(Device& device, Buffer<Point>& points,
                                                       std::vector<uint32_t> kept_rows) {
  std::ranges::sort(kept_rows);
  const auto kept = Buffer<uint32_t>::upload(device, kept_rows);
  return part_with_duplicates(device, points,
                              {points.data(), kept.data(), static_cast<uint32_t>(kept.size())});
}

template <>
std::size_t count_defined_duplicates<gpu::this_backend>(Device& device, const Buffer<Duplicate>& duplicates,
                                                        const Buffer<Plane>& planes) {
  const Duplicate* duplicate = duplicates.data();
  const Plane* plane = planes.data();
  return gpu::count_where(device, duplicates.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return plane[duplicate[index].slot].defined();
  });
}

}  // namespace urchin::cloud
