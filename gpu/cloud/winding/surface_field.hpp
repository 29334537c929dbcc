#pragma once

#include <cmath>
#include <utility>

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

struct TargetOf {
  Sampler sampler;
  std::uint32_t stride;
  Smoothing smoothing;

  URCHIN_PORTABLE Ball operator()(std::uint32_t index) const {
    return {sampler.position(index * stride),
            smoothing.share * sampler.resolution(index * stride, smoothing.noise_share)};
  }
};

/// The field of the samples, at every `stride`th point.
inline DipoleField field_of(const Surface& surface, const Sampler& sampler, std::uint32_t stride,
                            Smoothing smoothing, const Progress& progress) {
  Device& device = surface.device();
  return {Clusters(device, sampler.samples(), sampler),
          gpu::tabulate<Ball>(device, (sampler.count + stride - 1) / stride,
                              TargetOf{sampler, stride, smoothing}),
          progress};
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
