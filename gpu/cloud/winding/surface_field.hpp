#pragma once

#include <cmath>
#include <utility>

#include "gpu/cloud/surface/stand_ins.hpp"
#include "gpu/cloud/surface/surface.hpp"
#include "gpu/cloud/winding/winding_iteration.hpp"

// A surface's points as the sources and targets of a dipole field.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// What a field takes from the points of a surface, or from every `stride`th.
struct Sampler {
  SurfaceView view;
  std::uint32_t count;
  std::uint32_t stride;
  float largest_area;  ///< A few sparse points must not outweigh all the others.

  [[nodiscard]] constexpr std::uint32_t samples() const { return (count + stride - 1) / stride; }

  /// Noise stays in, except in walls: where two surfaces nearly touch, taking it out would join them.
  [[nodiscard]] constexpr Vec3 position(std::uint32_t slot) const {
    return view.sheets[slot].in_wall() ? view.sheets[slot].position : view.points[slot].position;
  }
  [[nodiscard]] constexpr float area(std::uint32_t slot) const {
    return std::min(view.sheets[slot].area, largest_area);
  }

  /// The radius that holds as many samples as a point has voters.
  [[nodiscard]] URCHIN_PORTABLE float span(std::uint32_t slot, std::uint32_t thinning) const {
    const Sheet& sheet = view.sheets[slot];
    const float squared = sheet.area > 0 ? sheet.squared_span() : view.squared_reach[slot];
    return std::max(std::sqrt(squared * static_cast<float>(thinning)), 1e-8F);
  }
  /// Detail below this is gaps or noise, of which `noise_share` of the averaging radius counts.
  [[nodiscard]] URCHIN_PORTABLE float resolution(std::uint32_t slot, float noise_share) const {
    const Sheet& sheet = view.sheets[slot];
    return std::max(span(slot, stride), sheet.in_wall() ? 0 : noise_share * sheet.radius);
  }

  /// A sample carries the area of its whole run.
  constexpr Mass operator()(std::uint32_t sample) const {
    const std::uint32_t first = sample * stride;
    float sum = 0;
    for (std::uint32_t slot = first; slot < std::min(first + stride, count); ++slot) sum += area(slot);
    return {position(first), area(first) > 0 ? sum : 0};
  }
};

inline Sampler sampler_of(const Surface& surface, std::size_t stride) {
  const Buffer<float> areas = areas_of<gpu::this_backend>(surface);
  return {surface.view(), static_cast<std::uint32_t>(surface.size()), static_cast<std::uint32_t>(stride),
          100 * geometric_mean<gpu::this_backend>(surface.device(), areas)};
}

struct Smoothing {
  float share;  ///< The width, over the resolution.
  float noise_share;
};

/// The field is the same, but for its direction, all over a smooth patch, and within the blur of noise.
struct SameField {
  static constexpr std::uint32_t longest_run = 64;
  /// A smooth patch is less rough than the first, and the chords on it are less steep than the second.
  static constexpr float most_roughness = 0.1F;
  static constexpr float most_slope = 0.1F;
  static constexpr float least_cosine = 0.9F;
  /// Nor do they rise by this share of the distance to the last voter, as one across a thin wall would.
  static constexpr float most_rise = 0.25F;
  /// In noise, points share within so much of the radius that it was averaged over.
  static constexpr float noise_share = 0.2F;

  SurfaceView view;

  [[nodiscard]] static constexpr bool takes_part(std::uint32_t /*slot*/) { return true; }

  [[nodiscard]] URCHIN_PORTABLE bool may_stand_in(std::uint32_t candidate, std::uint32_t slot) const {
    const Sheet here = view.sheets[slot];
    const Sheet there = view.sheets[candidate];
    if (here.area == 0 || there.area == 0 || here.in_wall() || there.in_wall()) return false;
    const Vec3 normal = view.planes[slot].normal;
    const Vec3 other = view.planes[candidate].normal;
    const float cosine = dot(normal, other);
    if (std::abs(cosine) < least_cosine) return false;
    const Vec3 chord = there.position - here.position;
    const float blur = noise_share * std::min(here.radius, there.radius);
    const float height = 0.5F * dot(chord, normal + other * (cosine < 0 ? -1.0F : 1.0F));
    const float squared_rise =
        std::min(most_slope * most_slope * dot(chord, chord), most_rise * most_rise * here.squared_span());
    return dot(chord, chord) < blur * blur ||
           (std::max(here.roughness, there.roughness) < most_roughness && height * height < squared_rise);
  }
};

/// Reads by slot what was found by stand-in.
struct SharedReadings {
  const Plane* planes;
  const std::uint32_t* slots;
  const std::uint32_t* of;
  const Reading* readings;

  SharedReadings(const Surface& surface, const StandIns& stand_ins, const Buffer<Reading>& found)
      : planes(surface.planes.data()),
        slots(stand_ins.slots.data()),
        of(stand_ins.of.data()),
        readings(found.data()) {}

  /// Of another point's direction, only the part along its normal carries over.
  constexpr Reading operator()(std::uint32_t slot) const {
    const Reading reading = readings[of[slot]];
    if (slots[of[slot]] == slot) return reading;
    const Vec3 normal = planes[slot].normal;
    const Vec3 other = planes[slots[of[slot]]].normal;
    return {normal * (dot(reading.outward, other) * (dot(normal, other) < 0 ? -1.0F : 1.0F)),
            reading.winding};
  }
};

struct TargetOf {
  Sampler sampler;
  Smoothing smoothing;
  const std::uint32_t* slots;  ///< Null for the samples themselves.

  URCHIN_PORTABLE Ball operator()(std::uint32_t index) const {
    const std::uint32_t slot = slots == nullptr ? index * sampler.stride : slots[index];
    return {sampler.position(slot), smoothing.share * sampler.resolution(slot, smoothing.noise_share)};
  }
};

/// The field of the samples: at the `stand_ins`, or without those at the samples themselves.
inline DipoleField field_of(const Surface& surface, const Sampler& sampler, Smoothing smoothing,
                            const StandIns* stand_ins = nullptr) {
  Device& device = surface.device();
  const std::size_t count = stand_ins == nullptr ? sampler.samples() : stand_ins->slots.size();
  const TargetOf target_of{sampler, smoothing, stand_ins == nullptr ? nullptr : stand_ins->slots.data()};
  return {Clusters(device, sampler.samples(), sampler), gpu::tabulate<Ball>(device, count, target_of)};
}

/// Turns a plane to the side of the field. Where the fit is rough, as at an edge, the field's
/// direction is the truer, and the normal moves towards it; under noise, much less so.
URCHIN_PORTABLE inline Plane follow_field(const Plane& plane, const Sheet& sheet, Vec3 field) {
  if (!plane.defined()) return plane;
  const Vec3 normal = plane.normal * (dot(plane.normal, field) < 0 ? -1.0F : 1.0F);
  const float pull = std::min(5 * sheet.roughness, 1.0F) * (sheet.radius > 0 ? 0.3F : 3.0F);
  return {pull > 0 ? direction_of(normal + field * pull) : normal, plane.curvature};
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
