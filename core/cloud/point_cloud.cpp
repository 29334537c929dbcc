#include "core/cloud/point_cloud.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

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

bool PointCloud::has_normals() const {
  std::array<const Field*, 3> fields{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    fields[axis] = points.find(normal_names[axis]);
    if (fields[axis] == nullptr || fields[axis]->list) return false;
  }
  for (std::size_t row = 0; row < size(); ++row) {
    const auto non_zero = [row](const Field* field) { return field->at(row) != 0; };
    if (is_finite_row(fields, row) && std::ranges::any_of(fields, non_zero)) return true;
  }
  return false;
}

bool is_finite_row(const std::array<const Field*, 3>& coordinates, std::size_t row) {
  return std::ranges::all_of(coordinates,
                             [row](const Field* field) { return std::isfinite(field->at(row)); });
}

FiniteBounds finite_bounds(const PointCloud& cloud) {
  const auto coordinates = cloud.coordinates();
  const auto join = [](FiniteBounds all, const FiniteBounds& more) {
    if (all.count == 0 || more.count == 0) return all.count == 0 ? more : all;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      all.low[axis] = std::min(all.low[axis], more.low[axis]);
      all.high[axis] = std::max(all.high[axis], more.high[axis]);
    }
    all.count += more.count;
    return all;
  };
  const auto bound_rows = [&](const tbb::blocked_range<std::size_t>& rows, FiniteBounds bounds) {
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
      const std::array place{coordinates[0]->at(row), coordinates[1]->at(row), coordinates[2]->at(row)};
      if (std::ranges::all_of(place, [](double value) { return std::isfinite(value); }))
        bounds = join(bounds, {1, place, place});
    }
    return bounds;
  };
  return tbb::parallel_deterministic_reduce(tbb::blocked_range<std::size_t>(0, cloud.size(), 65536),
                                            FiniteBounds(), bound_rows, join);
}

std::string spelling_of(std::string_view name) {
  std::string spelling = lower_case(name.substr(0, name.find_first_of("([")));
  std::erase_if(spelling,
                [](char character) { return is_blank(character) || character == '_' || character == '.'; });
  return spelling;
}

const Field* field_spelt(const Table& points, std::string_view spelling) {
  const auto match = std::ranges::find_if(points.fields, [spelling](const auto& field) {
    return !field->list && spelling_of(field->name) == spelling;
  });
  return match == points.fields.end() ? nullptr : match->get();
}

std::string source_columns_text(const PointCloud& cloud) {
  const auto [x, y, z] = cloud.source_columns;
  return x == 0 ? "" : std::format("columns {}, {} and {}", x, y, z);
}

void recognise_normals(Table& points) {
  for (const std::string prefix : {"n", "normal", "normals", "norm", "scalarn", "scalarnormal"}) {
    std::array<const Field*, 3> found{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      found[axis] = field_spelt(points, prefix + std::string(position_names[axis]));
    if (std::ranges::count(found, nullptr) > 0) continue;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (points.find(normal_names[axis]) == nullptr || points.find(normal_names[axis]) == found[axis])
        points.rename(found[axis], std::string(normal_names[axis]));
    }
    return;
  }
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
  if (cloud.has_normals()) notes.emplace_back("The computed normals replace the input's own.");
  for (Field& field : normals) {
    if (const Field* const own = cloud.points.find(field.name)) {
      cloud.points.replace(own, std::move(field));
    } else {
      cloud.points.add(std::move(field));
    }
  }
  return cloud;
}

PointCloud with_extras(PointCloud cloud, std::vector<Field> extras, Notes& notes) {
  for (Field& field : extras) {
    const std::string name = cloud.points.unused_name(field.name);
    if (name != field.name)
      notes.push_back("The input's " + field.name + " is kept, and the computed one is called " + name + ".");
    field.name = name;
    cloud.points.add(std::move(field));
  }
  return cloud;
}

}  // namespace urchin::cloud
