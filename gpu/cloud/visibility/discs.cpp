#include "gpu/cloud/visibility/discs.hpp"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include "gpu/cloud/surface/ball_fit.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"
#include "gpu/runtime/warps.hpp"

namespace urchin::cloud::visibility {

template <>
DiscSample sample_discs<gpu::this_backend>(const Surface& surface, std::size_t most) {
  using std::uint32_t;
  using std::uint64_t;
  constexpr float typical_ticket = 1024;  // the weight of a typical point, in fixed point
  constexpr float widest_spacing = 14;    // times the typical one
  Device& device = surface.device();
  const float spacing = surface.sampling.spacing;
  if (spacing == 0) return {};
  const SurfaceView view = surface.view();
  auto ticket_buffer = gpu::tabulate<uint64_t>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const float relative = std::sqrt(view.sheets[slot].area) / spacing;
    return static_cast<uint64_t>((relative < widest_spacing ? relative : +widest_spacing) * typical_ticket);
  });
  uint64_t* tickets = ticket_buffer.data();
  thrust::inclusive_scan(gpu::on(device), tickets, ticket_buffer.end(), tickets);
  // A small cloud is taken whole, so that its sample does not depend on the curve.
  const uint64_t step = surface.size() <= most ? 1 : ticket_buffer.download_at(surface.size() - 1) / most + 1;

  DiscSample sample;
  sample.slots = gpu::indices_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return tickets[slot] / step > (slot == 0 ? 0 : tickets[slot - 1] / step);
  });
  const uint32_t* slots = sample.slots.data();
  const float stride = static_cast<float>(step) / typical_ticket * spacing;
  sample.discs = gpu::tabulate<Disc>(device, sample.slots.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Sheet sheet = view.sheets[slots[index]];
    const float own = std::min(std::sqrt(sheet.area), widest_spacing * spacing);
    return Disc{sheet.position, std::sqrt(own * std::max(own, stride) / pi_f),
                view.planes[slots[index]].normal, sheet.roughness};
  });
  sample.point_areas = gpu::tabulate<float>(device, sample.slots.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return view.sheets[slots[index]].area;
  });
  return sample;
}

template <>
void refit_discs<gpu::this_backend>(const Surface& surface, DiscSample& sample) {
  const BallIndex index(*surface.points);
  const BallSearch search = index.search();
  const SurfaceView view = surface.view();
  const std::uint32_t* slots = sample.slots.data();
  Disc* discs = sample.discs.data();
  float* areas = sample.point_areas.data();
  gpu::for_each_spread_out(
      surface.device(), sample.discs.size(), gather_steps, Progress(),
      [=] URCHIN_PORTABLE(std::uint32_t number) {
        Disc& disc = discs[number];
        const Sheet sheet = view.sheets[slots[number]];
        const float own_radius = std::max(std::sqrt(sheet.squared_span()), sheet.radius);
        if (fit_radii * disc.radius > own_radius) {
          const PrincipalPlane fit = search.gather(disc.centre, fit_radii * disc.radius).plane(disc.centre);
          if (fit.has_width()) {
            disc.normal = fit.plane.normal * (dot(fit.plane.normal, disc.normal) < 0 ? -1.0F : 1.0F);
            disc.roughness = fit.roughness();
          }
        }
        // Wide enough to see past scan lines, and the steps in a depth camera's ranges.
        const float radius = std::max(3 * std::sqrt(sheet.squared_span()), 1.5F * sheet.radius);
        areas[number] = search.gather(disc.centre, radius).point_area(disc.normal, radius);
      });
}

template <>
Buffer<float> cosines_to<gpu::this_backend>(const DiscSample& sample, const Buffer<Plane>& plane_buffer,
                                            const Buffer<bool>& chosen_buffer) {
  const bool* chosen = chosen_buffer.data();
  const Disc* discs = sample.discs.data();
  const std::uint32_t* slots = sample.slots.data();
  const Plane* planes = plane_buffer.data();
  return gpu::tabulate<float>(
      *plane_buffer.device(), sample.discs.size(), [=] URCHIN_PORTABLE(std::uint32_t index) {
        return chosen[slots[index]] ? dot(discs[index].normal, planes[slots[index]].normal) : 0;
      });
}

template <>
Buffer<float> spread_to_points<gpu::this_backend>(const Surface& surface, const DiscSample& sample,
                                                  std::span<const float> by_disc, bool along_normal) {
  const auto value_buffer = Buffer<float>::upload(surface.device(), by_disc);
  const float* values = value_buffer.data();
  const Disc* discs = sample.discs.data();
  const std::uint32_t* slots = sample.slots.data();
  const std::size_t last = sample.slots.size() - 1;
  const SurfaceView view = surface.view();
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(std::uint32_t slot) {
    const auto after =
        static_cast<std::size_t>(thrust::lower_bound(thrust::seq, slots, slots + last, slot) - slots);
    const std::size_t before = after == 0 ? 0 : after - 1;
    const Vec3 place = view.points[slot].position;
    const std::size_t disc =
        squared_distance(discs[before].centre, place) < squared_distance(discs[after].centre, place) ? before
                                                                                                     : after;
    return values[disc] * (along_normal ? dot(discs[disc].normal, view.planes[slot].normal) : 1);
  });
}

}  // namespace urchin::cloud::visibility
