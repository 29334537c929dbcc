#include "gpu/project/inputs.hpp"

#include "core/cloud/frame_sample.hpp"
#include "core/project/contents.hpp"
#include "core/project/positions.hpp"
#include "gpu/project/display.hpp"

namespace urchin::project {

cloud::LocalFrame frame_for(const ResidentVectors& points) {
  return cloud::frame_of_sample(URCHIN_DISPATCH(*points.device, columns::frame_sample, points));
}

LocalPoints local_points_of(const ResidentVectors& points, const cloud::LocalFrame& frame) {
  columns::Localised local = URCHIN_DISPATCH(*points.device, columns::localise, points, frame);
  return {frame, local.rounding, nullptr, std::move(local.points)};
}

LocalPoints local_points_of(const Item& item, const Context& context) {
  if (const auto points = resident_points(item)) return local_points_of(*points, frame_for(*points));
  const auto local = local_positions_of(item, context.geometry, item.deleted, context.progress);
  return {static_cast<const cloud::LocalFrame&>(*local), local->rounding, {local, &local->points}};
}

FramedPoints<Vec3d> precise_points_of(const Item& item) {
  FramedPoints<Vec3d> precise;
  if (const auto points = resident_points(item)) {
    precise.frame = frame_for(*points);
    precise.on_device = URCHIN_DISPATCH(*points->device, columns::precise_positions, *points, precise.frame);
    points->device->synchronize();
  } else {
    const cloud::PointCloud placed = placed_points(item);
    precise.frame = cloud::frame_for(placed);
    precise.on_host =
        std::make_shared<const RawVector<Vec3d>>(precise_positions(placed, precise.frame, item.deleted));
  }
  return precise;
}

std::size_t count_void_rows(const Item& item, const Progress& progress) {
  if (const auto points = resident_points(item))
    return points->zeros_are_gaps ? URCHIN_DISPATCH(*points->device, columns::count_zeros, *points) : 0;
  const cloud::VoidRows rows = cloud::count_void_rows(fields_named(item, placing_names, progress));
  return rows.zeros + rows.withheld;
}

gpu::Buffer<Vec3> unit_normals_on(gpu::Device& device, const Item& item, const Progress& progress) {
  std::optional<ResidentVectors> normals = resident_normals(item);
  if (!normals || !device.shares_memory(*normals->device)) {
    return gpu::Buffer<Vec3>::upload(
        device, cloud::unit_normals(placed_normals(item, Flips::apply, progress)), progress);
  }
  normals->device = &device;
  gpu::Buffer<Vec3> units = URCHIN_DISPATCH(device, columns::unit_normals, *normals);
  device.synchronize();
  return units;
}

}  // namespace urchin::project
