#include "gpu/cloud/orientation/solids.hpp"
#include "gpu/cloud/winding/surface_field.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// With no votes to outweigh it, noise must be smoothed over, or each layer of it becomes a thin solid.
constexpr Smoothing on_all_points{0.15F, 2.5F};
constexpr Smoothing on_sample{0.15F, 0.5F};
constexpr Smoothing from_sample{0.3F, 0.5F};

Buffer<Vec3> solve_from_nothing(const Surface& surface, const Sampler& sampler, Smoothing smoothing,
                                int rounds, const Progress& progress) {
  Buffer<Vec3> strengths = gpu::filled(surface.device(), sampler.samples(), Vec3{0, 0, 0});
  DipoleField field = field_of(surface, sampler, smoothing);
  field.prepare_for_many_sums(progress);
  iterate_winding<gpu::this_backend>(field, strengths, {.rounds = rounds, .first_widening = 3}, progress);
  return strengths;
}

}  // namespace

template <>
OrientedNormals wind_surface<gpu::this_backend>(const Surface& surface, const Progress& progress) {
  Device& device = surface.device();
  const Buffer<Vec3> strength_buffer =
      solve_from_nothing(surface, sampler_of(surface, 1), on_all_points, 40, progress);
  const Vec3* strengths = strength_buffer.data();
  const SurfaceView view = surface.view();
  return {gpu::tabulate<Plane>(device, surface.size(),
                               [=] URCHIN_PORTABLE(uint32_t slot) {
                                 return follow_field(view.planes[slot], view.sheets[slot],
                                                     direction_of(strengths[slot]));
                               }),
          gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
            return std::min(2 * std::abs(dot(view.planes[slot].normal, strengths[slot])), 1.0F);
          })};
}

template <>
StandIns stand_ins_for_fields<gpu::this_backend>(const Surface& surface) {
  return choose_stand_ins(surface.device(), surface.size(), SameField{surface.view()});
}

template <>
Buffer<float> lean_with_field<gpu::this_backend>(const Surface& surface, const StandIns& stand_ins,
                                                 const Progress& progress) {
  // 25,000 samples, and from 100,000 points on, more with the root of their number.
  const auto count = static_cast<double>(surface.size());
  const double stride = std::max(std::round(std::min(count / 25'000, 4 * std::sqrt(count / 100'000))), 1.0);
  Device& device = surface.device();
  const Sampler sampler = sampler_of(surface, static_cast<std::size_t>(stride));
  const Buffer<Vec3> strength_buffer = solve_from_nothing(surface, sampler, on_sample, 13, progress);
  Buffer<Reading> reading_buffer =
      field_of(surface, sampler, from_sample, &stand_ins).read(strength_buffer, 1, progress);
  Reading* readings = reading_buffer.data();
  gpu::for_each_index(device, reading_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    readings[index].outward = direction_of(readings[index].outward);
  });
  const Vec3* strengths = strength_buffer.data();
  const SharedReadings reading_at(surface, stand_ins, reading_buffer);
  return gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (sampler.view.sheets[slot].area == 0) return 0.0F;
    const Vec3 strength = strengths[slot / sampler.stride];
    // Priors grow with a patch's area and borders with its length, so patches follow the field
    // once they are a few times its resolution.
    const float weight = 0.15F * sampler.span(slot, 1) / sampler.resolution(slot, from_sample.noise_share) *
                         std::min(dot(strength, strength), 1.0F) *
                         (sampler.view.sheets[slot].unresolved() ? 0.1F : 1.0F);
    return weight * dot(sampler.view.planes[slot].normal, reading_at(slot).outward);
  });
}

}  // namespace urchin::cloud
