#include "core/cloud/point_cloud.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::cloud {

std::array<const Field*, 3> PointCloud::coordinates() const {
  std::array<const Field*, 3> fields{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    fields[axis] = points.find(position_names[axis]);
    if (fields[axis] == nullptr || fields[axis]->list) {
      throw Error("the points have no " + std::string(position_names[axis]) + " coordinate");
    }
  }
  return fields;
}

PointCloud cloud_from_positions(std::span<const Vec3> positions) {
  constexpr std::array members{&Vec3::x, &Vec3::y, &Vec3::z};
  PointCloud cloud;
  cloud.points.rows = positions.size();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Field field = Field::unwritten(std::string(position_names[axis]), ScalarType::float32, positions.size());
    for (std::size_t row = 0; row < positions.size(); ++row) field.set(row, positions[row].*members[axis]);
    cloud.points.add(std::move(field));
  }
  return cloud;
}

PointCloud with_normals(PointCloud cloud, std::array<Field, 3> normals, Notes& notes) {
  const auto is_normal = [](const auto& field) {
    return std::ranges::find(normal_names, lower_case(field->name)) != normal_names.end();
  };
  if (std::erase_if(cloud.points.fields, is_normal) > 0) {
    notes.emplace_back("The computed normals replace the input's own.");
  }
  for (Field& field : normals) cloud.points.add(std::move(field));
  return cloud;
}

}  // namespace urchin::cloud
