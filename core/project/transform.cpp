#include "core/project/transform.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <tbb/parallel_for.h>

namespace urchin::project {
namespace {

using Axes = std::array<Position, 3>;

Position cross_of(const Position& a, const Position& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot_of(const Position& a, const Position& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

double length_of(const Position& a) { return std::hypot(a[0], a[1], a[2]); }

/// The rows of the linear part.
Axes rows_of(const Transform& transform) {
  const auto& m = transform.matrix;
  return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}};
}

double determinant_of(const Transform& transform) {
  const Axes rows = rows_of(transform);
  return dot_of(rows[0], cross_of(rows[1], rows[2]));
}

/// The rotation that a quaternion stands for, after `transform`, with any stretch and mirror taken out.
std::array<double, 4> turned_rotation(const std::array<double, 4>& rotation, const Transform& transform) {
  const auto [w, x, y, z] = rotation;
  const auto unit_image = [&](const Position& axis) {
    const Position image = transform.of_direction(axis);
    return scale_by(1 / length_of(image)).of(image);
  };
  const Position a = unit_image({1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)});
  const Position across =
      cross_of(a, unit_image({2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)}));
  const Position c = scale_by(1 / length_of(across)).of(across);
  const Position b = cross_of(c, a);
  // Each row is the quaternion times four of its own parts; the largest loses least to rounding.
  const std::array<std::array<double, 4>, 4> multiples{
      {{1 + a[0] + b[1] + c[2], b[2] - c[1], c[0] - a[2], a[1] - b[0]},
       {b[2] - c[1], 1 + a[0] - b[1] - c[2], a[1] + b[0], a[2] + c[0]},
       {c[0] - a[2], a[1] + b[0], 1 - a[0] + b[1] - c[2], b[2] + c[1]},
       {a[1] - b[0], a[2] + c[0], b[2] + c[1], 1 - a[0] - b[1] + c[2]}}};
  std::size_t best = 0;
  for (std::size_t part = 1; part < 4; ++part)
    best = multiples[part][part] > multiples[best][best] ? part : best;
  std::array<double, 4> turned = multiples[best];
  for (double& part : turned) part /= 2 * std::sqrt(multiples[best][best]);
  return turned;
}

/// Replaces three fields of the cloud by `map` of each row.
template <class Map>
void map_rows(Table& points, const std::array<const Field*, 3>& old, ScalarType type, const Map& map) {
  std::array<Field, 3> fields;
  for (std::size_t axis = 0; axis < 3; ++axis)
    fields[axis] = Field::unwritten(old[axis]->name, type, points.rows);
  tbb::parallel_for(std::size_t{0}, points.rows, [&](std::size_t row) {
    const Position mapped = map({old[0]->at(row), old[1]->at(row), old[2]->at(row)});
    for (std::size_t axis = 0; axis < 3; ++axis) fields[axis].set(row, mapped[axis]);
  });
  for (std::size_t axis = 0; axis < 3; ++axis) points.replace(old[axis], std::move(fields[axis]));
}

void reverse_corners(Table& faces) {
  for (const char* name : {"vertex_indices", "vertex_index"}) {
    const Field* const corners = faces.find(name);
    if (corners == nullptr || !corners->list) continue;
    const std::vector<std::size_t>& starts = corners->list->starts;
    Field reversed = *corners;
    for (std::size_t face = 0; face < faces.rows; ++face) {
      for (std::size_t index = starts[face]; index < starts[face + 1]; ++index)
        reversed.set(index, corners->at(starts[face] + starts[face + 1] - 1 - index));
    }
    faces.replace(corners, std::move(reversed));
  }
}

}  // namespace

bool Transform::is_invertible() const {
  return std::ranges::all_of(matrix, [](double entry) { return std::isfinite(entry); }) &&
         std::isnormal(determinant_of(*this));
}

Transform Transform::inverse() const {
  const Axes rows = rows_of(*this);
  Transform undone;
  for (std::size_t column = 0; column < 3; ++column) {
    const Position cofactors = cross_of(rows[(column + 1) % 3], rows[(column + 2) % 3]);
    for (std::size_t row = 0; row < 3; ++row)
      undone.matrix[4 * row + column] = cofactors[row] / determinant_of(*this);
  }
  return undone * shift_by({-matrix[3], -matrix[7], -matrix[11]});
}

bool Transform::turns() const { return rows_of(*this) != rows_of(Transform()); }

Position Transform::of_direction(const Position& direction) const {
  const Axes rows = rows_of(*this);
  return {dot_of(rows[0], direction), dot_of(rows[1], direction), dot_of(rows[2], direction)};
}

Transform operator*(const Transform& after, const Transform& before) {
  Transform both;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      double sum = column == 3 ? after.matrix[4 * row + 3] : 0;
      for (std::size_t inner = 0; inner < 3; ++inner)
        sum += after.matrix[4 * row + inner] * before.matrix[4 * inner + column];
      both.matrix[4 * row + column] = sum;
    }
  }
  return both;
}

Transform shift_by(const Position& offset) {
  return {{1, 0, 0, offset[0], 0, 1, 0, offset[1], 0, 0, 1, offset[2]}};
}

Transform scale_by(double factor) { return {{factor, 0, 0, 0, 0, factor, 0, 0, 0, 0, factor, 0}}; }

Transform turn_by(const Position& degrees) {
  Transform whole;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double angle = std::fmod(degrees[axis], 360) * std::numbers::pi / 180;
    const bool is_right = std::fmod(degrees[axis], 90) == 0;
    const double cosine = is_right ? std::round(std::cos(angle)) : std::cos(angle);
    const double sine = is_right ? std::round(std::sin(angle)) : std::sin(angle);
    const std::size_t u = (axis + 1) % 3;
    const std::size_t v = (axis + 2) % 3;
    Transform turn;
    turn.matrix[4 * u + u] = turn.matrix[4 * v + v] = cosine;
    turn.matrix[4 * v + u] = sine;
    turn.matrix[4 * u + v] = -sine;
    whole = turn * whole;
  }
  return whole;
}

void move_sensors(std::vector<cloud::Scan>& scans, const Transform& transform) {
  if (transform.is_identity()) return;
  const bool turns = rows_of(transform) != rows_of(Transform());
  for (cloud::Scan& scan : scans) {
    if (!scan.sensor) continue;
    scan.sensor->position = transform.of(scan.sensor->position);
    if (turns) scan.sensor->rotation = turned_rotation(scan.sensor->rotation, transform);
  }
}

void move_points(cloud::PointCloud& cloud, const Transform& transform) {
  if (transform.is_identity()) return;
  map_rows(cloud.points, cloud.coordinates(), ScalarType::float64, [&](const Position& position) {
    return cloud.zeros_are_gaps && position == Position{} ? position : transform.of(position);
  });
  move_sensors(cloud.scans, transform);
  if (determinant_of(transform) < 0) std::ranges::for_each(cloud.attachments, reverse_corners);
}

void turn_normals(cloud::PointCloud& cloud, const Transform& transform) {
  if (!transform.turns() || !cloud.has_normals()) return;
  std::array<const Field*, 3> normals{};
  for (std::size_t axis = 0; axis < 3; ++axis) normals[axis] = cloud.points.find(cloud::normal_names[axis]);
  const ScalarType type = is_real(normals[0]->type) ? normals[0]->type : ScalarType::float32;
  map_rows(cloud.points, normals, type, [&](const Position& normal) { return transform.of_normal(normal); });
}

}  // namespace urchin::project
