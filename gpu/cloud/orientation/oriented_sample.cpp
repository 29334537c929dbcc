#include "gpu/cloud/orientation/oriented_sample.hpp"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include "gpu/cloud/visibility/thresholds.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct SideFinder {
  const Point* points;
  const KnownSide* sides;
  uint32_t count;

  /// The place of the slot's own among the sides, or `no_row`.
  constexpr uint32_t operator()(uint32_t slot) const {
    const uint32_t row = points[slot].row;
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
      const uint32_t middle = low + (high - low) / 2;
      low = sides[middle].row < row ? middle + 1 : low;
      high = sides[middle].row < row ? high : middle;
    }
    return low < count && sides[low].row == row ? low : +no_row;
  }
};

/// By slot, the nearest side of those beside the point along the curve. Empty if no slot has one.
Buffer<uint32_t> nearest_sides(const Surface& surface, const Buffer<KnownSide>& sides) {
  constexpr uint32_t candidates = 4;  // in each direction
  Device& device = surface.device();
  const Point* points = surface.points->data();
  const auto own_buffer = gpu::tabulate<uint32_t>(
      device, surface.size(), SideFinder{points, sides.data(), static_cast<uint32_t>(sides.size())});
  const uint32_t* own = own_buffer.data();
  const Buffer<uint32_t> known_buffer = gpu::indices_where(
      device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return own[slot] != no_row; });
  if (known_buffer.empty()) return {};
  const uint32_t* known = known_buffer.data();
  const auto count = static_cast<uint32_t>(known_buffer.size());
  return gpu::tabulate<uint32_t>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (own[slot] != no_row) return own[slot];
    const auto after =
        static_cast<uint32_t>(thrust::lower_bound(thrust::seq, known, known + count, slot) - known);
    const Vec3 place = points[slot].position;
    uint32_t best = after < candidates ? 0 : after - candidates;
    for (uint32_t index = best + 1; index < std::min(after + candidates, count); ++index) {
      if (squared_distance(points[known[index]].position, place) <
          squared_distance(points[known[best]].position, place))
        best = index;
    }
    return own[known[best]];
  });
}

}  // namespace

template <>
OrientedNormals follow_sample<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                                 std::span<const KnownSide> known_sides, float prior,
                                                 const Progress& progress) {
  constexpr Backend backend = gpu::this_backend;
  Device& device = surface.device();
  const auto side_buffer = Buffer<KnownSide>::upload(device, known_sides, progress);
  const Buffer<uint32_t> nearest_buffer = nearest_sides(surface, side_buffer);
  const KnownSide* sides = side_buffer.data();
  const uint32_t* nearest = nearest_buffer.data();
  const SurfaceView view = surface.view();
  const std::size_t count = nearest_buffer.size();
  const auto priors = gpu::tabulate<float>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    // Votes weaken with roughness, and priors must too.
    const float roughness = view.sheets[slot].roughness * (1 / visibility::prior_roughness);
    return prior * dot(sides[nearest[slot]].normal, view.planes[slot].normal) / (1 + roughness * roughness);
  });
  const Settlement settlement = settle_signs<backend>(surface, votes, priors, Priors::summed, progress);
  const std::int8_t* signs = settlement.signs.data();
  OrientedNormals oriented{settled_planes<backend>(surface, settlement, progress)};
  oriented.support = gpu::tabulate<float>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    const float agreement = dot(sides[nearest[slot]].normal, view.planes[slot].normal);
    return std::max(0.0F, std::min(0.5F + agreement * static_cast<float>(signs[slot]), 1.0F));
  });
  oriented.certainty = gpu::tabulate<float>(
      device, count, [=] URCHIN_PORTABLE(uint32_t slot) { return sides[nearest[slot]].certainty; });
  return oriented;
}

}  // namespace urchin::cloud
