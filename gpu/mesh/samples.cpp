#include <cmath>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/cloud/surface/surface.hpp"
#include "gpu/mesh/portable.hpp"

namespace urchin::mesh {
namespace {

struct JoinBoxes {
  URCHIN_PORTABLE Box operator()(const Box& a, const Box& b) const { return a | b; }
};

Buffer<Vec3> usable_positions(const OrientedPoints& points) {
  const Vec3* positions = points.positions.data();
  const Vec3* normals = points.normals.data();
  return gpu::tabulate<Vec3>(*points.positions.device(), points.positions.size(),
                             [=] URCHIN_PORTABLE(uint32_t row) {
                               return normals[row] == Vec3{0, 0, 0} ? Vec3{+infinity, 0, 0} : positions[row];
                             });
}

Buffer<Sample> samples_on(const cloud::Surface& surface, const Vec3* normals) {
  const cloud::SurfaceView view = surface.view();
  return gpu::tabulate<Sample>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const cloud::Sheet& sheet = view.sheets[slot];
    return Sample{sheet.position, sheet.area, normals[view.points[slot].row], sheet.radius};
  });
}

/// Through the surface, of the field `uniform + spreading * (position - middle)`.
double flux_of(Device& device, std::size_t count, const Sample* all, Vec3 uniform, Vec3 middle,
               float spreading) {
  return ordered_sum(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    return double{all[slot].area *
                  dot(all[slot].normal, uniform + (all[slot].position - middle) * spreading)};
  });
}

/// A thin object says too little of the space around it for Poisson's equation to find its side.
float far_value_of(const Samples& samples) {
  const Sample* all = samples.by_slot.data();
  const Vec3 middle = samples.box.centre();
  const auto flux = [&](Vec3 direction, float outward) {
    return flux_of(*samples.by_slot.device(), samples.by_slot.size(), all, direction, middle, outward);
  };
  if (std::hypot(flux({1, 0, 0}, 0), flux({0, 1, 0}, 0), flux({0, 0, 1}, 0)) > most_openness * samples.area)
    return 0;
  return flux({0, 0, 0}, 1) < 0 ? -0.5F : 0.5F;
}

void summarise(Samples& samples) {
  Device& device = *samples.by_slot.device();
  const std::size_t size = samples.by_slot.size();
  const Sample* all = samples.by_slot.data();
  const auto cells = gpu::sum_of<cloud::LogMean>(device, size, [=] URCHIN_PORTABLE(uint32_t slot) {
    const Sample& sample = all[slot];
    return cloud::LogMean::of(
        sample.area > 0 ? std::max(cell_in_spacings * std::sqrt(sample.area), least_cell_of(sample)) : 0);
  });
  samples.count = cells.count;
  samples.typical_cell = cells.value();
  samples.box = thrust::transform_reduce(
      gpu::on(device), gpu::Counter(0), gpu::Counter(static_cast<uint32_t>(size)),
      [=]
      URCHIN_PORTABLE(uint32_t slot) { return all[slot].area > 0 ? Box::around(all[slot].position) : Box(); },
      Box(), JoinBoxes());
  samples.area =
      ordered_sum(device, size, [=] URCHIN_PORTABLE(uint32_t slot) { return double{all[slot].area}; });
  if (samples.count > 0) samples.far_value = far_value_of(samples);
}

}  // namespace

template <>
Samples take_samples<gpu::this_backend>(const OrientedPoints& points, Progress& progress) {
  constexpr Backend backend = gpu::this_backend;
  Device& device = *points.positions.device();
  Buffer<cloud::Point> ordered =
      cloud::order_along_curve<backend>(device, usable_positions(points), progress);
  static_cast<void>(cloud::remove_duplicates<backend>(device, ordered, {}));
  Samples samples;
  if (ordered.size() < least_points) return samples;
  samples.tree = cloud::build_tree<backend>(device, std::move(ordered), points.positions.size());
  const cloud::Neighbours neighbours =
      cloud::find_neighbours<backend>(device, samples.tree, cloud::voters, cloud::Search::tuned, progress);
  samples.by_slot = samples_on(cloud::model_surface<backend>(samples.tree.points, neighbours, progress),
                               points.normals.data());
  summarise(samples);
  return samples;
}

}  // namespace urchin::mesh
