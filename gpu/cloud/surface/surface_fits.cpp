#include "gpu/cloud/surface/surface_fits.hpp"

#include <cmath>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/cloud/surface/ball_fit.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// The middle is smooth, so the points of a leaf share one fit where they lie close.
struct FindMiddle {
  const Point* points;
  uint32_t count;
  BallSearch search;
  const float* radii;
  Sheet* sheets;

  URCHIN_PORTABLE void operator()(uint32_t leaf) const {
    Ball shared{{0, 0, 0}, 0};
    Vec3 middle{};
    PrincipalPlane fit;
    const uint32_t first = leaf * ClusterArrays::points_per_leaf;
    for (uint32_t slot = first; slot < std::min(first + ClusterArrays::points_per_leaf, count); ++slot) {
      const Vec3 position = points[slot].position;
      const float radius = radii[slot];
      sheets[slot] = {position, 0, 0, 0, 0, 0};
      if (radius == 0) continue;
      if (squared_distance(position, shared.centre) >= 0.1F * shared.radius * shared.radius) {
        shared = {position, radius};
        const BallSums sums = search.gather(position, radius);
        middle = position + sums.mean();
        fit = sums.plane(position);
      }
      if (!fit.has_width()) continue;
      sheets[slot].position = position + fit.plane.normal * dot(middle - position, fit.plane.normal);
      sheets[slot].radius = radius;
    }
  }
};

struct RefitNoisy {
  const Point* points;
  BallSearch search;
  const Vec3* steps;
  Sheet* sheets;
  Plane* planes;
  float* heights;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    const Sheet sheet = sheets[slot];
    if (sheet.radius == 0) return;
    Vec3 step{0, 0, 0};
    const BallSums sums = search.gather(sheet.position, sheet.radius, [&](uint32_t place, float weight) {
      step = step + steps[place] * weight;
    });
    const PrincipalPlane fit = sums.plane(sheet.position);
    if (!fit.plane.defined()) {
      sheets[slot].radius = 0;
      return;
    }
    const Vec3 position = points[slot].position;
    const float height =
        dot(position - sheet.position - sums.mean() - step * (1 / sums.weight), fit.plane.normal);
    // A point off the middle of the layer weighs less than it would on it.
    const float squared_radius = sheet.radius * sheet.radius;
    const float depth = std::max(1 - fit.across / squared_radius, 0.3F);
    const float area = pi_f / 3 * squared_radius * depth * depth * depth / std::max(sums.weight, 1.0F);
    sheets[slot] = {
        position - fit.plane.normal * height, 0.15F * sheet.radius, area, sheet.radius, fit.roughness(), 0};
    planes[slot] = fit.plane;
    heights[slot] = height;
  }
};

struct FitNearest {
  SurfaceView view;
  bool after_noisy;
  Plane* planes;
  Sheet* sheets;
  bool* on_line;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    on_line[slot] = false;
    if (after_noisy && sheets[slot].radius > 0) return;
    const Vec3 centre = view.points[slot].position;
    const float squared_reach = view.squared_reach[slot];
    BallSums sums;
    sums.add(1, {0, 0, 0});
    for (uint32_t rank = 0; rank < view.ranks && squared_reach > 0; ++rank) {
      const Vec3 offset = view.points[view.neighbour(slot, rank)].position - centre;
      sums.add(BallSums::falloff(offset, 1 / squared_reach), offset);
    }
    const PrincipalPlane fit = sums.plane(centre);
    planes[slot] = fit.plane;
    sheets[slot] = exact_sheet(view, slot, fit.plane, fit.roughness());
    on_line[slot] = squared_reach > 0 && !fit.has_width();
  }
};

}  // namespace

template <>
Buffer<Sheet> find_middles<gpu::this_backend>(const Buffer<Point>& points, const Buffer<float>& radii,
                                              const BallArrays& index, const Progress& progress) {
  Device& device = *points.device();
  const auto count = static_cast<uint32_t>(points.size());
  Buffer<Sheet> sheets(device, count);
  gpu::for_each_in_batches(
      device, (count + ClusterArrays::points_per_leaf - 1) / ClusterArrays::points_per_leaf, gather_steps,
      progress, gpu::Report::nothing, FindMiddle{points.data(), count, {index}, radii.data(), sheets.data()});
  return sheets;
}

template <>
NoisyFit refit_noisy<gpu::this_backend>(const Buffer<Point>& points, Buffer<Sheet>& sheets,
                                        const BallArrays& index, const Buffer<Vec3>& steps,
                                        const Progress& progress) {
  Device& device = *points.device();
  NoisyFit fit{gpu::filled(device, points.size(), Plane{}), gpu::filled(device, points.size(), 0.0F)};
  gpu::for_each_in_batches(
      device, points.size(), gather_steps, progress, gpu::Report::nothing,
      RefitNoisy{points.data(), {index}, steps.data(), sheets.data(), fit.planes.data(), fit.heights.data()});
  return fit;
}

template <>
Buffer<bool> fit_nearest<gpu::this_backend>(Surface& surface, bool after_noisy, const Progress& progress) {
  Device& device = surface.device();
  if (!after_noisy) {
    surface.planes = {device, surface.size()};
    surface.sheets = {device, surface.size()};
  }
  Buffer<bool> on_line(device, surface.size());
  gpu::for_each_in_batches(
      device, surface.size(), voters, progress, gpu::Report::nothing,
      FitNearest{surface.view(), after_noisy, surface.planes.data(), surface.sheets.data(), on_line.data()});
  return on_line;
}

template <>
Buffer<bool> find_outliers<gpu::this_backend>(const Surface& surface, float typical_reach) {
  const SurfaceView view = surface.view();
  return gpu::tabulate<bool>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const float own = view.squared_reach[slot];
    if (view.sheets[slot].area == 0 || view.sheets[slot].radius > 0) return false;
    LogMean theirs;
    float roughness = 0;
    for (uint32_t rank = 0; rank < view.ranks; ++rank) {
      theirs = theirs + LogMean::of(view.squared_reach[view.neighbour(slot, rank)]);
      roughness += view.sheets[view.neighbour(slot, rank)].roughness;
    }
    return own > 6.25F * theirs.value() ||
           (own > 16 * typical_reach && roughness > 0.35F * static_cast<float>(view.ranks));
  });
}

}  // namespace urchin::cloud
