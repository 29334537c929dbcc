#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// Points that coincide, to within the rounding of their largest coordinate, lie next to each other along the
/// curve.
struct IsTwin {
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

Buffer<Twin> part_with_twins(Device& device, Buffer<Point>& point_buffer, IsTwin is_twin) {
  const Buffer<uint32_t> slot_buffer = gpu::indices_where(device, point_buffer.size(), is_twin);
  if (slot_buffer.empty()) return {};
  const uint32_t* slots = slot_buffer.data();
  const Point* points = point_buffer.data();
  // Of the slots before a twin's, `index` are twins too, and the last of the others is its own.
  auto twins = gpu::tabulate<Twin>(device, slot_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return Twin{points[slots[index]].row, slots[index] - index - 1};
  });
  Buffer<Point> distinct(device, point_buffer.size() - twins.size());
  thrust::copy_if(gpu::on(device), points, points + point_buffer.size(), gpu::Counter(0), distinct.data(),
                  [=] URCHIN_PORTABLE(uint32_t slot) { return !is_twin(slot); });
  point_buffer = std::move(distinct);
  return twins;
}

}  // namespace

template <>
Buffer<Twin> remove_twins<gpu::this_backend>(Device& device, Buffer<Point>& points,
                                             std::vector<uint32_t> kept_rows) {
  std::ranges::sort(kept_rows);
  const auto kept = Buffer<uint32_t>::upload(device, kept_rows);
  return part_with_twins(device, points, {points.data(), kept.data(), static_cast<uint32_t>(kept.size())});
}

template <>
std::size_t count_defined_twins<gpu::this_backend>(Device& device, const Buffer<Twin>& twins,
                                                   const Buffer<Plane>& planes) {
  const Twin* twin = twins.data();
  const Plane* plane = planes.data();
  return gpu::count_where(device, twins.size(),
                          [=] URCHIN_PORTABLE(uint32_t index) { return plane[twin[index].slot].defined(); });
}

}  // namespace urchin::cloud
