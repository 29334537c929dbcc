#include "gpu/cloud/surface/surface_fits.hpp"

#include <cmath>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/cloud/surface/ball_gathering.hpp"
#include "gpu/cloud/surface/stand_ins.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// Points share a fit within these shares of its radius: for the middle, which is smooth, and for the normal.
constexpr float middle_sharing = 0.3F;
constexpr float normal_sharing = 0.1F;

struct WithinShare {
  static constexpr uint32_t longest_run = 256;

  const Sheet* sheets;
  float share;

  [[nodiscard]] constexpr bool takes_part(uint32_t slot) const { return sheets[slot].radius > 0; }
  [[nodiscard]] constexpr bool may_stand_in(uint32_t candidate, uint32_t slot) const {
    const float reach = share * std::min(sheets[candidate].radius, sheets[slot].radius);
    return squared_distance(sheets[candidate].position, sheets[slot].position) < reach * reach;
  }
};

/// What both fits in noise work on. A fit's ball is its stand-in's sheet.
struct SheetFit {
  const Point* points;
  const uint32_t* stand_ins;
  Sheet* sheets;
  Plane* planes;

  [[nodiscard]] constexpr Ball ball(uint32_t index) const {
    return {sheets[stand_ins[index]].position, sheets[stand_ins[index]].radius};
  }

  /// Gives a slot the fit of its stand-in, or the lack of one.
  constexpr void copy(uint32_t stand_in, uint32_t slot) const {
    Sheet sheet = sheets[stand_in];
    const Plane plane = planes[stand_in];
    const Vec3 position = points[slot].position;
    sheet.position = position + plane.normal * dot(sheet.position - position, plane.normal);
    sheets[slot] = sheet;
    planes[slot] = plane;
  }
};

struct FindMiddle : SheetFit {
  URCHIN_PORTABLE void take(uint32_t index, const BallSums& sums) const {
    const uint32_t slot = stand_ins[index];
    const PrincipalPlane fit = sums.plane(points[slot].position);
    if (fit.has_width()) {
      planes[slot] = fit.plane;
      sheets[slot].position = points[slot].position + fit.plane.normal * dot(sums.mean(), fit.plane.normal);
    } else {
      sheets[slot].radius = 0;
    }
  }
};

struct RefitNoisy : SheetFit {
  URCHIN_PORTABLE void take(uint32_t index, const BallSums& sums) const {
    const uint32_t slot = stand_ins[index];
    const Sheet sheet = sheets[slot];
    const PrincipalPlane fit = sums.plane(sheet.position);
    planes[slot] = fit.plane;
    if (!fit.plane.defined()) {
      sheets[slot].radius = 0;
      return;
    }
    const Vec3 position = points[slot].position;
    const float height =
        dot(position - sheet.position - sums.mean() - sums.step * (1 / sums.weight), fit.plane.normal);
    // A point off the middle of the layer weighs less than it would on it.
    const float squared_radius = sheet.radius * sheet.radius;
    const float depth = std::max(1 - fit.across / squared_radius, 0.3F);
    const float area = pi_f / 3 * squared_radius * depth * depth * depth / std::max(sums.weight, 1.0F);
    sheets[slot] = {
        position - fit.plane.normal * height, 0.15F * sheet.radius, area, sheet.radius, fit.roughness(), 0};
  }
};

void copy_from_stand_ins(Device& device, const StandIns& stand_ins, SheetFit fit) {
  const uint32_t* of = stand_ins.of.data();
  gpu::for_each_index(device, stand_ins.of.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (of[slot] != no_row && fit.stand_ins[of[slot]] != slot) fit.copy(fit.stand_ins[of[slot]], slot);
  });
}

template <class Fit>
void fit_sheets(Surface& surface, float sharing, const BallSearch& search, const Progress& progress) {
  Device& device = surface.device();
  const StandIns stand_ins =
      choose_stand_ins(device, surface.size(), WithinShare{surface.sheets.data(), sharing});
  const SheetFit fit{surface.points->data(), stand_ins.slots.data(), surface.sheets.data(),
                     surface.planes.data()};
  gather_balls(device, stand_ins.slots.size(), search, progress, Fit{fit});
  copy_from_stand_ins(device, stand_ins, fit);
}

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
void find_middles<gpu::this_backend>(Surface& surface, const Buffer<float>& radius_buffer,
                                     const BallArrays& index, const Progress& progress) {
  const Point* points = surface.points->data();
  const float* radii = radius_buffer.data();
  surface.planes = gpu::filled(surface.device(), surface.size(), Plane{});
  surface.sheets = gpu::tabulate<Sheet>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return Sheet{points[slot].position, 0, 0, radii[slot], 0, 0};
  });
  fit_sheets<FindMiddle>(surface, middle_sharing, {index}, progress);
}

template <>
Buffer<float> refit_noisy<gpu::this_backend>(Surface& surface, const BallArrays& index,
                                             const Buffer<Vec3>& steps, const Progress& progress) {
  fit_sheets<RefitNoisy>(surface, normal_sharing, {index, steps.data()}, progress);
  const SurfaceView view = surface.view();
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return dot(view.points[slot].position - view.sheets[slot].position, view.planes[slot].normal);
  });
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
