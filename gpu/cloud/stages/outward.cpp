// Which way is out, for a component whose normals already agree with each other:
//  1. Ground. If the mean normal is steeper than `level_share`, the component faces up (+z).
//  2. A solid, or part of one. Else the flux of p - c, sum(a n.(p - c)) with c the centroid, is made
//     positive. On a closed surface that is three times the volume, whatever the shape.
//  3. A flat wall, where the flux is nil: it faces along its mean normal's largest axis.
// Points weigh as the area a of their neighbourhood, so that density does not decide.

#include <cmath>

#include <thrust/iterator/discard_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::int64_t;
using std::uint32_t;

/// The mean unit normal of a hemisphere is 0.5 long; that of a plane, 1.
constexpr double level_share = 0.6;
/// The least flux that counts, over area times size. A cube's is 0.5.
constexpr double least_flux = 1e-4;
/// Outlier points have huge neighbourhoods and meaningless normals. Against the component's typical
/// area, weights stop growing at the first figure, and points beyond the second have no vote.
constexpr float heaviest_area = 32;
constexpr float outlier_area = 256;

/// Integer sums are the same in any order. Terms are below 2, and there are fewer than 2^31.
constexpr double fixed_one = 0x1p30;
constexpr int64_t fixed(float term) { return static_cast<int64_t>(term * static_cast<float>(fixed_one)); }

struct Extent {
  Box box;
  constexpr Extent operator+(const Extent& other) const { return {box | other.box}; }
};

struct Sums {
  int64_t x = 0;
  int64_t y = 0;
  int64_t z = 0;

  [[nodiscard]] static constexpr Sums of(Vec3 term) { return {fixed(term.x), fixed(term.y), fixed(term.z)}; }
  constexpr Sums operator+(const Sums& other) const { return {x + other.x, y + other.y, z + other.z}; }
};

/// Weighted sums over a component, with positions relative to its box.
struct Moments {
  int64_t area = 0;
  int64_t flux = 0;
  Sums normal;
  Sums position;

  constexpr Moments operator+(const Moments& other) const {
    return {area + other.area, flux + other.flux, normal + other.normal, position + other.position};
  }

  [[nodiscard]] URCHIN_PORTABLE bool faces_inward() const {
    const auto mean = [this](int64_t sum) {
      return static_cast<double>(sum) / static_cast<double>(std::max<int64_t>(area, 1));
    };
    const double x = mean(normal.x);
    const double y = mean(normal.y);
    const double z = mean(normal.z);
    if (std::abs(z) > level_share) return z < 0;
    const double centred_flux =
        mean(flux) - (x * mean(position.x) + y * mean(position.y) + z * mean(position.z));
    if (std::abs(centred_flux) > least_flux) return centred_flux < 0;
    const double wider = std::abs(x) >= std::abs(y) ? x : y;
    return (std::abs(wider) > std::abs(z) ? wider : z) < 0;
  }
};

/// What the three passes over the components' members read.
struct Members {
  const uint32_t* slots;
  const uint32_t* components;
  const Point* points;
  const Plane* planes;
  const float* areas;
  const LogMean* typical_areas = nullptr;
  const Extent* extents = nullptr;

  /// From 0 to 1.
  [[nodiscard]] URCHIN_PORTABLE float weight(uint32_t member) const {
    const float relative = areas[slots[member]] / typical_areas[components[member]].value();
    return relative <= outlier_area ? std::min(relative / heaviest_area, 1.0F) : 0;
  }
};

struct AreaOf {
  Members members;
  URCHIN_PORTABLE LogMean operator()(uint32_t member) const {
    return LogMean::of(members.areas[members.slots[member]]);
  }
};

struct ExtentOf {
  Members members;
  URCHIN_PORTABLE Extent operator()(uint32_t member) const {
    return members.weight(member) > 0 ? Extent{Box::around(members.points[members.slots[member]].position)}
                                      : Extent{};
  }
};

struct MomentsOf {
  Members members;
  URCHIN_PORTABLE Moments operator()(uint32_t member) const {
    const float weight = members.weight(member);
    if (weight == 0) return {};
    const uint32_t slot = members.slots[member];
    const Box& box = members.extents[members.components[member]].box;
    const Vec3 offset =
        (members.points[slot].position - box.centre()) * (1 / std::max(box.longest_side(), 0x1p-100F));
    const Vec3 normal = members.planes[slot].normal * weight;
    return {fixed(weight), fixed(dot(normal, offset)), Sums::of(normal), Sums::of(offset * weight)};
  }
};

/// Adds `term` up over each run of equal ids in the sorted `components`.
template <class Term>
auto sum_by_component(Device& device, const Buffer<uint32_t>& components, std::size_t runs, Term term) {
  Buffer<decltype(term(0))> sums(device, runs);
  thrust::reduce_by_key(gpu::on(device), components.data(), components.end(), gpu::tabulated(term),
                        thrust::make_discard_iterator(), sums.data(), cuda::std::equal_to<>(),
                        cuda::std::plus<>());
  return sums;
}

Buffer<Moments> measure_components(Device& device, const Buffer<Point>& points, const Buffer<float>& areas,
                                   const Grouping& groups, const Buffer<Plane>& planes,
                                   const Progress& progress) {
  const uint32_t* component_of = groups.components.data();
  Buffer<uint32_t> slot_buffer =
      gpu::indices_where(device, points.size(),
                         [=] URCHIN_PORTABLE(uint32_t slot) { return component_of[slot] != no_component; });
  Buffer<uint32_t> sorted(device, slot_buffer.size());
  uint32_t* slots = slot_buffer.data();
  uint32_t* components = sorted.data();
  gpu::for_each_index(device, sorted.size(), [=] URCHIN_PORTABLE(uint32_t member) {
    components[member] = component_of[slots[member]];
  });
  if (groups.component_count > 1)
    thrust::stable_sort_by_key(gpu::on(device), components, sorted.end(), slots);
  progress.advance(1, 2);

  Members members{slots, components, points.data(), planes.data(), areas.data()};
  const auto typical_areas = sum_by_component(device, sorted, groups.component_count, AreaOf{members});
  members.typical_areas = typical_areas.data();
  const auto extents = sum_by_component(device, sorted, groups.component_count, ExtentOf{members});
  members.extents = extents.data();
  return sum_by_component(device, sorted, groups.component_count, MomentsOf{members});
}

void flip_inward(Device& device, const Grouping& groups, const Buffer<Moments>& moment_buffer,
                 Buffer<Plane>& plane_buffer) {
  Buffer<bool> inward_buffer(device, moment_buffer.size());
  bool* inward = inward_buffer.data();
  const Moments* moments = moment_buffer.data();
  gpu::for_each_index(device, moment_buffer.size(), [=] URCHIN_PORTABLE(uint32_t component) {
    inward[component] = moments[component].faces_inward();
  });

  const uint32_t* components = groups.components.data();
  Plane* planes = plane_buffer.data();
  gpu::for_each_index(device, plane_buffer.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (components[slot] != no_component && inward[components[slot]])
      planes[slot].normal = planes[slot].normal * -1;
  });
}

}  // namespace

template <>
void turn_outward<gpu::this_backend>(Device& device, const Buffer<Point>& points, const Buffer<float>& areas,
                                     const Grouping& groups, Buffer<Plane>& planes,
                                     const Progress& progress) {
  if (groups.component_count == 0) return;
  flip_inward(device, groups, measure_components(device, points, areas, groups, planes, progress), planes);
}

}  // namespace urchin::cloud
