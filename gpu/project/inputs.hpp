#pragma once

#include <memory>

#include "gpu/project/context.hpp"
#include "gpu/project/resident.hpp"

// An item's points and normals as the algorithms take them. Resident columns never leave their device.

namespace urchin::project {

/// Positions in a local frame, NaN in the rows that are deleted or are no points.
template <class Point>
struct FramedPoints {
  cloud::LocalFrame frame{};
  double rounding = 0;                                ///< As in `LocalPositions`.
  std::shared_ptr<const RawVector<Point>> on_host{};  ///< Null if they are `on_device`.
  gpu::Buffer<Point> on_device{};

  [[nodiscard]] std::shared_ptr<const RawVector<Point>> for_host() const {
    return on_host ? on_host : std::make_shared<const RawVector<Point>>(on_device.download());
  }

  /// It may borrow, so this must outlive it.
  [[nodiscard]] gpu::Buffer<Point> to_read(gpu::Device& device, const Progress& progress) const {
    if (on_host) return gpu::Buffer<Point>::to_read(device, *on_host, progress);
    return on_device.is_within_reach_of(device) ? on_device.lent_to(device)
                                                : gpu::Buffer<Point>::upload(device, *for_host(), progress);
  }
};

using LocalPoints = FramedPoints<Vec3>;

[[nodiscard]] LocalPoints local_points_of(const Item& item, const Context& context);

/// With all their digits.
[[nodiscard]] FramedPoints<Vec3d> precise_points_of(const Item& item);

[[nodiscard]] cloud::LocalFrame frame_for(const ResidentVectors& points);
[[nodiscard]] LocalPoints local_points_of(const ResidentVectors& points, const cloud::LocalFrame& frame);

/// The rows with finite coordinates that are gaps, or are withheld.
[[nodiscard]] std::size_t count_void_rows(const Item& item, const Progress& progress);

/// With their flips, and of unit length or zero. The item must have normals.
[[nodiscard]] gpu::Buffer<Vec3> unit_normals_on(gpu::Device& device, const Item& item,
                                                const Progress& progress);

}  // namespace urchin::project
