// How large each point is drawn, and the tiles by which a view thins and culls them.

#include <array>
#include <cmath>

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// So many points before and after one along the curve stand in for its neighbours.
constexpr uint32_t window = 10;

/// Near enough for shading, at a fraction of the cost of neighbours and an eigensolver.
struct GuessPlane {
  const Point* points;
  uint32_t count;

  URCHIN_PORTABLE Plane operator()(uint32_t slot) const {
    // The moments of unit steps, so that a leap of the curve counts no more than a neighbour.
    std::array<Vec3, 3> rows{};
    for (uint32_t other = slot - std::min(slot, +window); other < std::min(slot + window + 1, count);
         ++other) {
      const Vec3 step = points[other].position - points[slot].position;
      const Vec3 scaled = step * (1 / std::max(dot(step, step), 0x1p-120F));
      rows = {rows[0] + scaled * step.x, rows[1] + scaled * step.y, rows[2] + scaled * step.z};
    }
    // The adjugate stretches most along the axis of least spread.
    const std::array<Vec3, 3> adjugate{cross(rows[1], rows[2]), cross(rows[2], rows[0]),
                                       cross(rows[0], rows[1])};
    Vec3 axis = adjugate[0];
    for (const Vec3 row : adjugate) axis = dot(row, row) > dot(axis, axis) ? row : axis;
    axis = {dot(adjugate[0], axis), dot(adjugate[1], axis), dot(adjugate[2], axis)};
    if (dot(axis, axis) < 1e-6F) return {};
    const Vec3 normal = axis * (1 / std::sqrt(dot(axis, axis)));
    const float across = dot(normal, {dot(rows[0], normal), dot(rows[1], normal), dot(rows[2], normal)});
    return {normal, across / (rows[0].x + rows[1].y + rows[2].z)};
  }
};

struct GuessReach {
  const Point* points;
  uint32_t count;

  constexpr float operator()(uint32_t slot) const {
    std::array<float, 6> nearest{};
    for (float& distance : nearest) distance = infinity;
    for (uint32_t other = slot - std::min(slot, +window); other < std::min(slot + window + 1, count);
         ++other) {
      float distance = squared_distance(points[slot].position, points[other].position);
      if (distance == 0) continue;
      for (float& kept : nearest) {
        const float farther = std::max(kept, distance);
        kept = std::min(kept, distance);
        distance = farther;
      }
    }
    // The curve misses about a third of the true neighbours.
    return nearest.back() < infinity ? 0.7F * nearest.back() : 0;
  }
};

URCHIN_PORTABLE float mean_of(const float* values, uint32_t first, uint32_t end) {
  LogMean mean{};
  for (uint32_t slot = first; slot < end; ++slot) mean = mean + LogMean::of(values[slot]);
  return mean.value();
}

struct CutTile {
  const Point* points;
  const float* radii;
  uint32_t count;
  uint32_t size;

  URCHIN_PORTABLE Tile operator()(uint32_t index) const {
    const uint32_t first = index * size;
    const uint32_t end = std::min(first + size, count);
    Box box;
    for (uint32_t slot = first; slot < end; ++slot) box = box | Box::around(points[slot].position);
    return {box, points[first + (end - first) / 2].position, mean_of(radii, first, end)};
  }
};

}  // namespace

template <>
Buffer<float> guess_reaches<gpu::this_backend>(const Buffer<Point>& points) {
  return gpu::tabulate<float>(*points.device(), points.size(),
                              GuessReach{points.data(), static_cast<uint32_t>(points.size())});
}

template <>
Buffer<Plane> guess_planes<gpu::this_backend>(const Buffer<Point>& points) {
  return gpu::tabulate<Plane>(*points.device(), points.size(),
                              GuessPlane{points.data(), static_cast<uint32_t>(points.size())});
}

template <>
Buffer<Plane> planes_with<gpu::this_backend>(const Buffer<Vec3>& normals, const Buffer<float>& curvatures) {
  const Vec3* normal = normals.data();
  const float* curvature = curvatures.data();
  return gpu::tabulate<Plane>(*normals.device(), normals.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return Plane{normal[slot], curvature == nullptr ? 0 : curvature[slot]};
  });
}

template <>
Buffer<float> splat_radii<gpu::this_backend>(const Model& model, const Buffer<float>& squared_reach,
                                             uint32_t k) {
  Device& device = model.device();
  const auto count = static_cast<uint32_t>(model.size());
  const float* reach = squared_reach.data();
  const auto local_buffer =
      gpu::tabulate<float>(device, (count + leaf_size - 1) / leaf_size, [=] URCHIN_PORTABLE(uint32_t leaf) {
        return mean_of(reach, leaf * leaf_size, std::min((leaf + 1) * leaf_size, count));
      });
  const float* local = local_buffer.data();
  const float widest = 20 * geometric_mean<gpu::this_backend>(device, squared_reach);
  const float share = points_per_splat / static_cast<float>(std::max(k, 1U));
  const Plane* planes = model.planes.data();
  const bool computed = model.computed;
  return gpu::tabulate<float>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    // An outlier's share of space would hide the cloud, and so would whole discs in foliage.
    const float radius = std::sqrt(share * std::min({reach[slot], 2.5F * local[slot / leaf_size], widest}));
    const float curvature = computed && !planes[slot].defined() ? 1 : planes[slot].curvature;
    return radius * std::max(0.55F, std::min(1.15F - 4 * curvature, 1.0F));
  });
}

template <>
Buffer<Tile> cut_tiles<gpu::this_backend>(const Model& model) {
  return gpu::tabulate<Tile>(
      model.device(), (model.size() + model.tile_size - 1) / model.tile_size,
      CutTile{model.points.data(), model.radii.data(), static_cast<uint32_t>(model.size()), model.tile_size});
}

}  // namespace urchin::cloud
