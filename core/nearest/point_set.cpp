#include "core/nearest/point_set.hpp"

#include <algorithm>
#include <utility>

namespace urchin::nearest {

PointSet set_of(const cloud::PointCloud& cloud) {
  PointSet set{{.name = "coordinates", .rows = cloud.size()}, cloud};
  for (const Field* const axis : cloud.coordinates()) {
    set.coordinates.fields.push_back(
        *std::ranges::find(cloud.points.fields, axis, &std::shared_ptr<const Field>::get));
  }
  return set;
}

PointSet set_of(Table coordinates) {
  if (coordinates.fields.size() != cloud::position_names.size()) return {std::move(coordinates)};
  cloud::PointCloud cloud;
  cloud.points.rows = coordinates.rows;
  cloud.points.fields = std::move(coordinates.fields);
  for (std::size_t axis = 0; axis < cloud::position_names.size(); ++axis)
    cloud.points.rename(cloud.points.fields[axis].get(), std::string(cloud::position_names.at(axis)));
  return set_of(cloud);
}

}  // namespace urchin::nearest
