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

// What the points around a leaf, on average, must be like to be drawn as discs. These were chosen by eye, on
// real rooms, streets, objects, lidar frames and aerial surveys.
/// A `Texture` that is less broad than this is a scan line.
constexpr float least_breadth = 0.11F;
/// Leaves whose squared reach is so many times the cloud's, and points with so many times their leaf's, are
/// lone.
constexpr float sparsest_leaf = 4;
constexpr float sparsest_point = 6;
/// A `LocalShape` that is thinner than this is flat.
constexpr float flat_until = 0.06F;
/// Directions are coplanar if their least eigenvalue is below this. At the edge of a clean surface a point's
/// nearest neighbours mostly are, though its `LocalShape` is not flat.
constexpr float coplanar_until = 0.001F;
/// A smaller cloud bends so much from point to point that any surface would pass for foliage.
constexpr uint32_t least_points_for_grains = 4000;
/// With a smaller share of very rough leaves, those are the corners of an object, and not foliage.
constexpr double least_rough_share = 0.02;
/// From the first flatness all points are smooth, and up to the second none is. Between them, those are that
/// are very flat themselves, and not sparse, as the ground beneath a tree is.
constexpr float smooth_from = 0.8F;
constexpr float rough_until = 0.4F;
constexpr float very_flat_until = 0.02F;
/// From this a `Texture` counts as even.
constexpr float even_from = 0.36F;
/// So many leaves to either side count too, so that an edge does not pass for foliage.
constexpr uint32_t leaves_around = 2;

/// How the points around one lie. It is near enough for drawing, at a fraction of the cost of neighbours and
/// an eigensolver.
struct LocalShape {
  Vec3 normal{};        ///< Zero if they lie on a line.
  float thickness = 0;  ///< 0 on a plane, and 1 in a volume.
};

URCHIN_PORTABLE LocalShape shape_around(const Point* points, uint32_t count, uint32_t slot, float radius) {
  // Far points weigh less, so that a leap of the curve counts no more than a neighbour.
  const float to_radii = 1 / std::max(radius, 0x1p-60F);
  std::array<Vec3, 3> rows{};
  Vec3 sum{0, 0, 0};
  float total = 0;
  for (uint32_t other = slot - std::min(slot, +window); other < std::min(slot + window + 1, count); ++other) {
    const Vec3 step = (points[other].position - points[slot].position) * to_radii;
    const float weight = 1 / (1 + dot(step, step));
    const Vec3 weighted = step * weight;
    rows = {rows[0] + weighted * step.x, rows[1] + weighted * step.y, rows[2] + weighted * step.z};
    sum = sum + weighted;
    total += weight;
  }
  const Vec3 mean = sum * (1 / total);
  rows = {rows[0] - sum * mean.x, rows[1] - sum * mean.y, rows[2] - sum * mean.z};
  const float trace = rows[0].x + rows[1].y + rows[2].z;
  if (!(trace > 1e-12F)) return {};
  for (Vec3& row : rows) row = row * (1 / trace);

  // The adjugate stretches most along the axis of least spread.
  const std::array<Vec3, 3> adjugate{cross(rows[1], rows[2]), cross(rows[2], rows[0]),
                                     cross(rows[0], rows[1])};
  Vec3 axis = adjugate[0];
  for (const Vec3 row : adjugate) axis = dot(row, row) > dot(axis, axis) ? row : axis;
  axis = {dot(adjugate[0], axis), dot(adjugate[1], axis), dot(adjugate[2], axis)};
  if (dot(axis, axis) < 1e-11F) return {};
  return {axis * (1 / std::sqrt(dot(axis, axis))), 27 * dot(rows[0], adjugate[0])};
}

/// The least squared distances from a point to those beside it along the curve, ascending.
constexpr std::array<float, 6> nearest_along_curve(const Point* points, uint32_t count, uint32_t slot) {
  std::array<float, 6> nearest{};
  for (float& distance : nearest) distance = infinity;
  for (uint32_t other = slot - std::min(slot, +window); other < std::min(slot + window + 1, count); ++other) {
    float distance = squared_distance(points[slot].position, points[other].position);
    if (distance == 0) continue;
    for (float& kept : nearest) {
      const float farther = std::max(kept, distance);
      kept = std::min(kept, distance);
      distance = farther;
    }
  }
  return nearest;
}

URCHIN_PORTABLE float mean_of(const float* values, uint32_t first, uint32_t end) {
  LogMean mean{};
  for (uint32_t slot = first; slot < end; ++slot) mean = mean + LogMean::of(values[slot]);
  return mean.value();
}

/// Means over some points.
struct Texture {
  float breadth = 0;   ///< Of the four nearest neighbours: 0 on a line, and about 0.2 on a surface.
  float flatness = 0;  ///< The share of the points whose `LocalShape` is flat, or whose nearest are coplanar.
  float evenness = 0;  ///< The nearest neighbour's distance over the fourth's, squared: 0.25 at random.
  float squared_reach = 0;

  constexpr void add(const Texture& other, float weight) {
    breadth += other.breadth * weight;
    flatness += other.flatness * weight;
    evenness += other.evenness * weight;
  }
};

/// Of the eigenvalues of the directions to some points, which add up to 1.
struct Spread {
  float breadth = 0;  ///< The sum of the products of their pairs.
  float volume = 0;   ///< Their product.

  [[nodiscard]] constexpr bool is_coplanar() const {
    return breadth > least_breadth && volume < coplanar_until * breadth;
  }
};

/// For the points within that distance.
constexpr Spread spread_around(const Point* points, uint32_t count, uint32_t slot, float squared_limit) {
  std::array<Vec3, 3> rows{};
  float total = 0;
  for (uint32_t other = slot - std::min(slot, +window); other < std::min(slot + window + 1, count); ++other) {
    const Vec3 step = points[other].position - points[slot].position;
    if (dot(step, step) < 0x1p-120F || dot(step, step) > squared_limit) continue;
    const Vec3 scaled = step * (1 / dot(step, step));
    rows = {rows[0] + scaled * step.x, rows[1] + scaled * step.y, rows[2] + scaled * step.z};
    total += 1;
  }
  const float squares = dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2]);
  if (total == 0) return {};
  return {(1 - squares / (total * total)) / 2,
          dot(rows[0], cross(rows[1], rows[2])) / (total * total * total)};
}

struct MeasureLeaf {
  const Point* points;
  const float* squared_reach;
  uint32_t count;
  float share;  ///< Of the squared reach, for a squared radius.

  URCHIN_PORTABLE Texture operator()(uint32_t leaf) const {
    constexpr uint32_t stride = 4;
    const uint32_t first = leaf * leaf_size;
    const uint32_t end = std::min(first + leaf_size, count);
    const uint32_t samples = (end - first + stride - 1) / stride;
    Texture mean{.squared_reach = mean_of(squared_reach, first, end)};
    for (uint32_t slot = first; slot < end; slot += stride) {
      const std::array<float, 6> nearest = nearest_along_curve(points, count, slot);
      const bool is_flat =
          spread_around(points, count, slot, nearest[4]).is_coplanar() ||
          shape_around(points, count, slot, std::sqrt(share * mean.squared_reach)).thickness < flat_until;
      mean.add({spread_around(points, count, slot, nearest[3]).breadth, is_flat ? 1.0F : 0,
                nearest[3] < infinity ? nearest[0] / nearest[3] : 0},
               1 / static_cast<float>(samples));
    }
    return mean;
  }
};

struct MeasureFootprint {
  const Point* points;
  const Plane* planes;  ///< May be null.
  const float* squared_reach;
  const Texture* leaves;
  uint32_t count;
  float share;
  float usual_reach;  ///< Squared, and of the whole cloud.
  bool has_foliage;

  [[nodiscard]] constexpr Cover cover_of(uint32_t slot, float thickness) const {
    const uint32_t leaf = slot / leaf_size;
    const uint32_t first = leaf - std::min(leaf, +leaves_around);
    const uint32_t end = std::min(leaf + leaves_around, (count - 1) / leaf_size) + 1;
    Texture mean;
    for (uint32_t other = first; other < end; ++other)
      mean.add(leaves[other], 1 / static_cast<float>(end - first));
    const float around = leaves[leaf].squared_reach;
    if (around > sparsest_leaf * usual_reach || squared_reach[slot] > sparsest_point * around ||
        mean.breadth < least_breadth)
      return Cover::dot;
    const bool is_smooth =
        !has_foliage || std::min(mean.flatness, 2 * leaves[leaf].flatness) >= smooth_from ||
        (mean.flatness > rough_until && thickness < very_flat_until && squared_reach[slot] < 1.5F * around);
    if (!is_smooth) return Cover::grain;
    return mean.evenness >= even_from ? Cover::even : Cover::random;
  }

  URCHIN_PORTABLE Footprint operator()(uint32_t slot) const {
    // An outlier's share of space would hide the cloud.
    const float radius =
        std::sqrt(share * std::min({squared_reach[slot], 2.5F * leaves[slot / leaf_size].squared_reach,
                                    20 * usual_reach}));
    const LocalShape shape = shape_around(points, count, slot, radius);
    return Footprint::of(radius, planes != nullptr ? planes[slot].normal : shape.normal,
                         cover_of(slot, shape.thickness));
  }
};

struct CutTile {
  const Point* points;
  const Footprint* footprints;
  uint32_t count;
  uint32_t size;

  URCHIN_PORTABLE Tile operator()(uint32_t index) const {
    const uint32_t first = index * size;
    const uint32_t end = std::min(first + size, count);
    Box box;
    LogMean radius{};
    for (uint32_t slot = first; slot < end; ++slot) {
      box = box | Box::around(points[slot].position);
      radius = radius + LogMean::of(footprints[slot].size == 0 ? 0 : footprints[slot].radius());
    }
    return {box, points[first + (end - first) / 2].position, radius.value()};
  }
};

}  // namespace

template <>
Buffer<float> guess_reaches<gpu::this_backend>(const Buffer<Point>& point_buffer) {
  const Point* points = point_buffer.data();
  const auto count = static_cast<uint32_t>(point_buffer.size());
  return gpu::tabulate<float>(*point_buffer.device(), count, [=] URCHIN_PORTABLE(uint32_t slot) {
    // The curve misses about a third of the true neighbours.
    const float sixth = nearest_along_curve(points, count, slot).back();
    return sixth < infinity ? 0.7F * sixth : 0;
  });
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
Buffer<Footprint> measure_footprints<gpu::this_backend>(const Model& model,
                                                        const Buffer<float>& squared_reach, uint32_t k) {
  Device& device = model.device();
  const auto count = static_cast<uint32_t>(model.size());
  const Point* points = model.points.data();
  const float* reach = squared_reach.data();
  const float share = points_per_splat / static_cast<float>(std::max(k, 1U));
  const float usual = geometric_mean<gpu::this_backend>(device, squared_reach);
  const uint32_t leaf_count = (count + leaf_size - 1) / leaf_size;
  const auto leaf_buffer =
      gpu::tabulate<Texture>(device, leaf_count, MeasureLeaf{points, reach, count, share});
  const Texture* leaves = leaf_buffer.data();
  const std::size_t rough = gpu::count_where(device, leaf_count, [=] URCHIN_PORTABLE(uint32_t leaf) {
    return leaves[leaf].flatness <= rough_until / 2;
  });
  const bool has_foliage =
      count >= least_points_for_grains && static_cast<double>(rough) > least_rough_share * leaf_count;
  return gpu::tabulate<Footprint>(device, count,
                                  MeasureFootprint{points, model.has_normals ? model.planes.data() : nullptr,
                                                   reach, leaves, count, share, usual, has_foliage});
}

template <>
Buffer<Tile> cut_tiles<gpu::this_backend>(const Model& model) {
  return gpu::tabulate<Tile>(model.device(), (model.size() + model.tile_size - 1) / model.tile_size,
                             CutTile{model.points.data(), model.footprints.data(),
                                     static_cast<uint32_t>(model.size()), model.tile_size});
}

}  // namespace urchin::cloud
