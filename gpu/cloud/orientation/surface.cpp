#include "gpu/cloud/orientation/surface.hpp"

#include <cmath>

#include "gpu/cloud/orientation/ball_fit.hpp"
#include "gpu/cloud/orientation/thin_walls.hpp"
#include "gpu/cloud/stages/log_mean.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// A surface with nothing but its reaches filled in.
Surface blank_surface(const Buffer<Point>& points, const Neighbours& neighbours) {
  Device& device = *points.device();
  Surface surface{.points = &points, .neighbours = &neighbours, .sheets = {device, points.size()}};
  const SurfaceView view = surface.view();
  surface.squared_reach = gpu::tabulate<float>(device, points.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (view.ranks == 0) return 0.0F;
    return squared_distance(view.points[view.neighbour(slot, view.ranks - 1)].position,
                            view.points[slot].position);
  });
  return surface;
}

/// The sheet of a point that is taken to lie on the surface.
constexpr Sheet exact_sheet(const SurfaceView& view, uint32_t slot, const Plane& plane, float roughness) {
  const float area = plane.defined() ? view.squared_reach[slot] * (pi_f / static_cast<float>(view.ranks)) : 0;
  return {view.points[slot].position, 0, area, 0, roughness, 0};
}

/// The first fit in noisy regions, which only moves each sheet to the middle of the layer. That is
/// smooth, so the points of a twig share one fit where they lie close. Others are left without a radius.
struct FindMiddle {
  SurfaceView view;
  uint32_t count;
  BallSearch search;
  const float* noise_radii;
  Sheet* sheets;

  URCHIN_PORTABLE void operator()(uint32_t twig) const {
    Ball shared{{0, 0, 0}, 0};
    Vec3 middle{};
    PrincipalPlane fit;
    const uint32_t first = twig * ClusterView::twig_size;
    for (uint32_t slot = first; slot < std::min(first + ClusterView::twig_size, count); ++slot) {
      const Vec3 position = view.points[slot].position;
      const float reach = std::sqrt(view.squared_reach[slot]);
      sheets[slot] = {position, 0, 0, 0, 0, 0};
      if (noise_radii[slot] <= 0.6F * reach) continue;
      const float radius = std::max(noise_radii[slot], reach);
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

/// The fit for points that need no averaging: to the voters, the nearer weighing more.
struct FitNearest {
  /// A scan line is followed up to 2^this reaches in search of the next.
  static constexpr int most_doublings = 4;

  SurfaceView view;
  BallSearch search;
  bool after_noisy;  ///< Then sheets that have a radius are done.
  Plane* planes;
  Sheet* sheets;

  [[nodiscard]] URCHIN_PORTABLE BallSums gather_nearest(uint32_t slot) const {
    BallSums sums;
    sums.add(1, {0, 0, 0});
    for (uint32_t rank = 0; rank < view.ranks && view.squared_reach[slot] > 0; ++rank) {
      const Vec3 offset = view.points[view.neighbour(slot, rank)].position - view.points[slot].position;
      sums.add(BallSums::falloff(offset, 1 / view.squared_reach[slot]), offset);
    }
    return sums;
  }

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    if (after_noisy && sheets[slot].radius > 0) return;
    const Vec3 centre = view.points[slot].position;
    const float radius = std::sqrt(view.squared_reach[slot]);
    PrincipalPlane fit = gather_nearest(slot).plane(centre);
    for (int doubling = 1; doubling <= most_doublings && radius > 0 && !fit.has_width(); ++doubling) {
      const PrincipalPlane wider =
          search.gather(centre, radius * static_cast<float>(1 << doubling)).plane(centre);
      if (wider.has_width() || !fit.plane.defined()) fit = wider;
    }
    planes[slot] = fit.plane;
    sheets[slot] = exact_sheet(view, slot, fit.plane, fit.roughness());
  }
};

/// By entry, the mean step from the middle of the layer to its points. Noise cancels in it, and what
/// remains is how far a flat fit sinks into a curved surface.
Buffer<Vec3> mean_steps(const Surface& surface, ClusterView tree) {
  Buffer<Vec3> buffer(surface.device(), tree.entries());
  Vec3* steps = buffer.data();
  const SurfaceView view = surface.view();
  gpu::for_each_index(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    steps[tree.entry_of(slot)] = view.points[slot].position - view.sheets[slot].position;
  });
  join_upward(surface.device(), tree, [=] URCHIN_PORTABLE(uint32_t node) {
    const Children children = tree.children(node);
    Vec3 sum{0, 0, 0};
    for (uint32_t child = children.first; child < children.end; ++child)
      sum = sum + steps[child] * (tree.masses[child] / std::max(tree.masses[node], 1.0F));
    steps[node] = sum;
  });
  return buffer;
}

/// Fits again from the middle of the layer, so that a point's own noise no longer picks its
/// neighbours. Returns each point's height above the middle.
Buffer<float> refit_noisy(Surface& surface, BallSearch search, const Progress& progress) {
  const Buffer<Vec3> step_buffer = mean_steps(surface, search.tree);
  Buffer<float> height_buffer = gpu::filled(surface.device(), surface.size(), 0.0F);
  const Vec3* steps = step_buffer.data();
  const Point* points = surface.points->data();
  Plane* planes = surface.planes.data();
  Sheet* sheets = surface.sheets.data();
  float* heights = height_buffer.data();
  const auto refit = [=] URCHIN_PORTABLE(uint32_t slot) {
    const Sheet sheet = sheets[slot];
    if (sheet.radius == 0) return;
    Vec3 step{0, 0, 0};
    const BallSums sums = search.gather(sheet.position, sheet.radius, [&](uint32_t entry, float weight) {
      step = step + steps[entry] * weight;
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
  };
  gpu::for_each_in_batches(surface.device(), surface.size(), gather_steps, progress, gpu::Report::nothing,
                           refit);
  return height_buffer;
}

/// A stray lies much further from its neighbours than they do from theirs, or in a thin cloud of others.
void disown_strays(Surface& surface) {
  Device& device = surface.device();
  const SurfaceView view = surface.view();
  const float typical = geometric_mean<gpu::this_backend>(device, surface.squared_reach);
  const Buffer<uint32_t> stray_buffer =
      gpu::indices_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        const float own = view.squared_reach[slot];
        if (view.sheets[slot].area == 0 || view.sheets[slot].radius > 0) return false;
        LogMean theirs;
        float roughness = 0;
        for (uint32_t rank = 0; rank < view.ranks; ++rank) {
          theirs = theirs + LogMean::of(view.squared_reach[view.neighbour(slot, rank)]);
          roughness += view.sheets[view.neighbour(slot, rank)].roughness;
        }
        return own > 6.25F * theirs.value() ||
               (own > 16 * typical && roughness > 0.35F * static_cast<float>(view.ranks));
      });
  const uint32_t* strays = stray_buffer.data();
  Sheet* sheets = surface.sheets.data();
  gpu::for_each_index(device, stray_buffer.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) { sheets[strays[index]].area = 0; });
  surface.sampling.strays = stray_buffer.size();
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
  Device& device = *points.device();
  Surface surface = blank_surface(points, neighbours);
  surface.planes = {device, points.size()};
  const BallIndex index(points);
  const BallSearch search = index.search();

  const Buffer<float> radii = noise_radii<gpu::this_backend>(points, surface.squared_reach, search, progress);
  progress.advance(1, 4);
  if (!radii.empty()) {
    const auto count = static_cast<uint32_t>(points.size());
    gpu::for_each_in_batches(device, (count + ClusterView::twig_size - 1) / ClusterView::twig_size,
                             gather_steps, progress, gpu::Report::nothing,
                             FindMiddle{surface.view(), count, search, radii.data(), surface.sheets.data()});
    progress.advance(2, 4);
    split_thin_walls<gpu::this_backend>(surface, refit_noisy(surface, search, progress));
  }
  progress.advance(3, 4);
  gpu::for_each_in_batches(
      device, points.size(), voters, progress, gpu::Report::nothing,
      FitNearest{surface.view(), search, !radii.empty(), surface.planes.data(), surface.sheets.data()});
  disown_strays(surface);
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
