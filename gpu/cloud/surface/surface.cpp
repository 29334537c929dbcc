#include "gpu/cloud/surface/surface.hpp"

#include <cmath>
#include <utility>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/cloud/surface/ball_fit.hpp"
#include "gpu/cloud/surface/scan_lines.hpp"
#include "gpu/cloud/surface/thin_walls.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// A surface with nothing but its reaches filled in.
Surface blank_surface(const Buffer<Point>& points, const Neighbours& neighbours) {
  Device& device = *points.device();
  Surface surface{.points = &points, .neighbours = &neighbours};
  const SurfaceView view = surface.view();
  if (view.ranks == view.layout.k) {
    surface.squared_reach = gpu::copy_of(device, neighbours.squared_reach);
  } else {
    surface.squared_reach = gpu::tabulate<float>(device, points.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
      return squared_distance(view.points[view.neighbour(slot, view.ranks - 1)].position,
                              view.points[slot].position);
    });
  }
  return surface;
}

/// By entry, the mean step from the middle of the layer to its points. Noise cancels in it, and what
/// remains is how far a flat fit sinks into a curved surface.
Buffer<Vec3> mean_steps(const Surface& surface, ClusterArrays tree) {
  Buffer<Vec3> buffer(surface.device(), tree.entries());
  Vec3* steps = buffer.data();
  const SurfaceView view = surface.view();
  gpu::for_each_index(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    steps[tree.entry_of(slot)] = view.points[slot].position - view.sheets[slot].position;
  });
  sum_upward(surface.device(), tree, steps, [=] URCHIN_PORTABLE(uint32_t node, uint32_t child) {
    return steps[child] * (tree.masses[child] / std::max(tree.masses[node], 1.0F));
  });
  return buffer;
}

/// `radius_buffer` has the regions' radii.
void fit_noisy(Surface& surface, Buffer<float> radius_buffer, const BallSearch& search,
               const Progress& progress) {
  constexpr Backend backend = gpu::this_backend;
  const float* squared_reach = surface.squared_reach.data();
  float* radii = radius_buffer.data();
  gpu::for_each_index(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const float reach = std::sqrt(squared_reach[slot]);
    radii[slot] = radii[slot] <= 0.6F * reach ? 0 : std::max(radii[slot], reach);
  });
  find_middles<backend>(surface, std::exchange(radius_buffer, {}), search, progress);
  progress.advance(2, 4);
  const Buffer<float> heights =
      refit_noisy<backend>(surface, search, mean_steps(surface, search.tree), progress);
  split_thin_walls<backend>(surface, heights);
}

void disown_outliers(Surface& surface) {
  Device& device = surface.device();
  const float typical = geometric_mean<gpu::this_backend>(device, surface.squared_reach);
  const Buffer<bool> outlier_buffer = find_outliers<gpu::this_backend>(surface, typical);
  const bool* outliers = outlier_buffer.data();
  Sheet* sheets = surface.sheets.data();
  gpu::for_each_index(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (outliers[slot]) sheets[slot].area = 0;
  });
  surface.sampling.strays =
      gpu::count_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return outliers[slot]; });
}

void measure_sampling(Surface& surface) {
  const SurfaceView view = surface.view();
  const auto area = gpu::sum_of<LogMean>(
      surface.device(), surface.size(),
      [=] URCHIN_PORTABLE(uint32_t slot) { return LogMean::of(view.sheets[slot].area); });
  const auto extra =
      gpu::sum_of<LogMean>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        const Sheet& sheet = view.sheets[slot];
        const float in_ball = sheet.radius > 0 ? sheet.radius * sheet.radius / sheet.squared_span() : 0;
        return LogMean::of(std::max(in_ball * (sheet.in_wall() ? 2.0F : 1.0F), 1.0F));
      });
  surface.sampling.spacing = std::sqrt(area.value());
  surface.sampling.neighbours =
      static_cast<std::size_t>(std::lround(static_cast<float>(view.ranks) * extra.value()));
}

void take_as_exact(Surface& surface) {
  surface.sheets = {surface.device(), surface.size()};
  const SurfaceView view = surface.view();
  Sheet* sheets = surface.sheets.data();
  gpu::for_each_index(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const Plane plane = view.planes[slot];
    // As if the neighbourhood were round.
    sheets[slot] = exact_sheet(view, slot, plane, std::sqrt(2 * plane.curvature / (1 - plane.curvature)));
  });
}

}  // namespace

template <>
Surface model_surface<gpu::this_backend>(const Buffer<Point>& points, const Neighbours& neighbours,
                                         const Progress& progress) {
  Surface surface = blank_surface(points, neighbours);
  const BallIndex index(points);
  const BallSearch search = index.search();

  Buffer<float> radii = noise_radii<gpu::this_backend>(points, surface.squared_reach, search, progress);
  progress.advance(1, 4);
  const bool noisy = !radii.empty();
  if (noisy) fit_noisy(surface, std::move(radii), search, progress);
  progress.advance(3, 4);
  look_past_lines<gpu::this_backend>(surface, fit_nearest<gpu::this_backend>(surface, noisy, progress),
                                     search, progress);
  disown_outliers(surface);
  measure_sampling(surface);
  return surface;
}

template <>
Surface plain_surface<gpu::this_backend>(const Buffer<Point>& points, const Neighbours& neighbours,
                                         const Buffer<Plane>& planes) {
  Surface surface = blank_surface(points, neighbours);
  surface.planes = gpu::copy_of(surface.device(), planes);
  take_as_exact(surface);
  return surface;
}

template <>
Buffer<float> areas_of<gpu::this_backend>(const Surface& surface) {
  const Sheet* sheets = surface.sheets.data();
  return gpu::tabulate<float>(surface.device(), surface.size(),
                              [=] URCHIN_PORTABLE(uint32_t slot) { return sheets[slot].area; });
}

template <>
Buffer<Plane> copy_planes<gpu::this_backend>(const Buffer<Plane>& planes) {
  return gpu::copy_of(*planes.device(), planes);
}

}  // namespace urchin::cloud
