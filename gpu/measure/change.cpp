#include "gpu/measure/change.hpp"

#include "gpu/cloud/stages/local_spread.hpp"
#include "gpu/measure/precise_points.hpp"

namespace urchin::measure {
namespace {

using gpu::Buffer;
using std::uint32_t;

/// An automatic cylinder holds about so many points of the sparser cloud.
constexpr uint32_t points_in_cylinder = 24;
constexpr std::size_t sample_size = 20'000;

struct Cylinder {
  Vec3d centre;
  Vec3d axis;
  double radius;
  double depth;

  /// By the ball around the box, with room for the rounding of its corners.
  [[nodiscard]] URCHIN_PORTABLE bool may_touch(const Box& box) const {
    if (box.empty()) return false;
    const Vec3d middle = (Vec3d::of(box.low) + Vec3d::of(box.high)) * 0.5;
    const double slack = std::sqrt(squared_distance(middle, Vec3d::of(box.low))) * 1.000001 +
                         2e-7 * (std::abs(middle.x) + std::abs(middle.y) + std::abs(middle.z));
    const Vec3d offset = middle - centre;
    const double along = dot(offset, axis);
    return std::abs(along) <= depth + slack &&
           squared_distance(offset, axis * along) <= (radius + slack) * (radius + slack);
  }
};

/// Of the places of some points along a cylinder's axis.
struct Heights {
  double count = 0;
  double mean = 0;
  double squares = 0;  ///< About the mean.

  [[nodiscard]] constexpr double variance_of_mean() const { return squares / (count - 1) / count; }
};

struct Epoch {
  cloud::BoxArrays tree;
  const Vec3d* positions;  ///< By slot.

  [[nodiscard]] URCHIN_PORTABLE Heights heights_in(const Cylinder& cylinder) const {
    double count = 0;
    double first = 0;  // sums are about it, so that they do not cancel
    double sum = 0;
    double squares = 0;
    const auto judge = [&](uint32_t node) {
      return cylinder.may_touch(tree.nodes[node].box) ? cloud::Visit::open : cloud::Visit::skip;
    };
    cloud::walk_depth_first(tree, judge, [&](uint32_t entry) {
      const Vec3d offset = positions[tree.point_of(entry)] - cylinder.centre;
      const double along = dot(offset, cylinder.axis);
      if (std::abs(along) > cylinder.depth ||
          squared_distance(offset, cylinder.axis * along) > cylinder.radius * cylinder.radius)
        return;
      first = count == 0 ? along : first;
      ++count;
      sum += along - first;
      squares += (along - first) * (along - first);
    });
    if (count == 0) return {};
    return {count, first + sum / count, std::max(squares - sum * sum / count, 0.0)};
  }
};

URCHIN_PORTABLE Vec3 refitted(const cloud::BoxArrays& tree, Vec3 centre, Vec3 normal, float radius) {
  cloud::OffsetSums sums;
  uint32_t count = 0;
  cloud::visit_within(tree, centre, radius * radius, [&](uint32_t slot, float /*square*/) {
    sums.add(tree.points[slot].position - centre);
    ++count;
  });
  if (count < 3) return {0, 0, 0};
  const Vec3 fitted = cloud::principal_plane(sums.spread(count).covariance, centre).plane.normal;
  return dot(fitted, normal) < 0 ? fitted * -1 : fitted;
}

struct MeasureChange {
  Epoch before;
  Epoch after;
  const Vec3* normals;
  ChangeOptions options;
  Change* changes;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    const cloud::Point point = after.tree.points[slot];
    Vec3 normal = normals[point.row];
    if (options.normal_radius > 0 && normal != Vec3{0, 0, 0})
      normal = refitted(after.tree, point.position, normal, static_cast<float>(options.normal_radius));
    if (normal == Vec3{0, 0, 0}) return;
    const Vec3d axis = Vec3d::of(normal);
    const Cylinder cylinder{after.positions[slot], axis * (1 / std::sqrt(dot(axis, axis))), options.radius,
                            options.depth};
    const Heights earlier = before.heights_in(cylinder);
    if (earlier.count == 0) return;
    const Heights later = after.heights_in(cylinder);
    changes[point.row].distance = later.mean - earlier.mean;
    if (earlier.count < 2 || later.count < 2) return;
    changes[point.row].uncertainty =
        1.96 *
        (std::sqrt(earlier.variance_of_mean() + later.variance_of_mean()) + options.registration_error);
  }
};

Buffer<Vec3d> by_slot(const cloud::SpatialTree& tree, const Buffer<Vec3d>& by_row) {
  const cloud::Point* points = tree.points.data();
  const Vec3d* positions = by_row.data();
  return gpu::tabulate<Vec3d>(*by_row.device(), tree.points.size(),
                              [=] URCHIN_PORTABLE(uint32_t slot) { return positions[points[slot].row]; });
}

/// Within which a typical point has `points_in_cylinder` others. It goes by a sample.
double typical_reach(const cloud::SpatialTree& whole) {
  const cloud::BoxArrays tree = whole.arrays();
  const std::size_t count = std::min<std::size_t>(tree.count, sample_size);
  const uint32_t wanted = std::min(points_in_cylinder, tree.count - 1);
  const auto reach_of = [=] URCHIN_PORTABLE(uint32_t index) {
    const auto slot = static_cast<uint32_t>(std::size_t{index} * tree.count / count);
    float radius = tree.nodes[tree.first_leaf + slot / cloud::leaf_size].box.longest_side() / 8;
    while (radius > 0 && radius < 0x1p60F) {
      uint32_t within = 0;
      cloud::visit_within(tree, tree.points[slot].position, radius * radius,
                          [&](uint32_t /*slot*/, float /*square*/) { ++within; });
      if (within > wanted)
        return radius * std::sqrt(static_cast<float>(wanted + 1) / static_cast<float>(within));
      radius *= 1.5F;
    }
    return 0.0F;
  };
  gpu::Device& device = *whole.points.device();
  return cloud::geometric_mean<gpu::this_backend>(device, gpu::tabulate<float>(device, count, reach_of));
}

/// Enough for nearly all the points whose nearest earlier one lies along their normal, and not off to a side.
double depth_for(cloud::BoxArrays before, const cloud::SpatialTree& after, const Vec3* normals,
                 double radius) {
  const std::size_t size = after.points.size();
  const std::size_t count = std::min<std::size_t>(size, sample_size);
  const cloud::Point* points = after.points.data();
  const auto height_of = [=] URCHIN_PORTABLE(uint32_t index) {
    const cloud::Point point = points[index * size / count];
    const uint32_t nearest = cloud::nearest_slot(before, point.position, +infinity);
    if (nearest == cloud::no_row) return 0.0F;
    const Vec3 offset = before.points[nearest].position - point.position;
    const float height = std::abs(dot(offset, normals[point.row]));
    return height * height > 0.9F * dot(offset, offset) ? height : 0.0F;
  };
  RawVector<float> heights = gpu::tabulate<float>(*after.points.device(), count, height_of).download();
  std::ranges::sort(heights);
  const double radii = std::max(4.0, 1.5 * heights[count - 1 - count / 1000] / radius + 1);
  // py4dgeo cuts a cylinder into so many pieces, rounded up, and miscounts the middle point if that is even.
  return radius > 0 ? radius * (2 * std::ceil(radii / 2) + 0.5) : 0;
}

}  // namespace

template <>
Changes measure_change<gpu::this_backend>(const Buffer<Vec3d>& before, const Buffer<Vec3d>& after,
                                          const Buffer<Vec3>& normals, const ChangeOptions& options,
                                          const Progress& progress) {
  gpu::Device& device = *after.device();
  const cloud::SpatialTree earlier = cloud::tree_over(rounded(before), progress);
  const cloud::SpatialTree later = cloud::tree_over(rounded(after), progress);
  ChangeOptions chosen = options;
  if (!earlier.points.empty() && !later.points.empty()) {
    if (chosen.radius == 0) chosen.radius = std::max(typical_reach(earlier), typical_reach(later));
    if (chosen.depth == 0) chosen.depth = depth_for(earlier.arrays(), later, normals.data(), chosen.radius);
  }
  Changes changes{gpu::filled(device, after.size(), Change{no_value, no_value}), chosen.radius, chosen.depth};
  const Buffer<Vec3d> earlier_positions = by_slot(earlier, before);
  const Buffer<Vec3d> later_positions = by_slot(later, after);
  gpu::for_each_in_batches(device, later.points.size(), 128, progress, gpu::Report::progress,
                           MeasureChange{{earlier.arrays(), earlier_positions.data()},
                                         {later.arrays(), later_positions.data()},
                                         normals.data(),
                                         chosen,
                                         changes.by_row.data()});
  return changes;
}

}  // namespace urchin::measure
