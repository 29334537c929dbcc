#include "core/cloud/faces.hpp"

#include <algorithm>
#include <cmath>

#include <Eigen/Geometry>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

/// Clipping ears takes time as the cube of this, at worst.
constexpr std::size_t most_concave_corners = 2000;

Table face_table(const void* corners, ListLayout layout) {
  Field field = Field::unwritten("vertex_indices", ScalarType::int32, layout.starts.back());
  if (!field.bytes.empty()) std::memcpy(field.bytes.data(), corners, field.bytes.size());
  Table faces{.name = std::string(face_element), .rows = layout.starts.size() - 1};
  field.list = std::move(layout);
  faces.add(std::move(field));
  return faces;
}

/// A face with more than three corners, from which triangles are cut until one is left.
class Polygon {
 public:
  Polygon(std::vector<std::uint32_t> rows, const std::array<const Field*, 3>& axes)
      : rows_(std::move(rows)), axes_(axes) {
    for (std::size_t corner = 2; corner < rows_.size(); ++corner)
      normal_ += (at(corner - 1) - at(0)).cross(at(corner) - at(0));
  }

  void cut_into(std::vector<Triangle>& triangles) {
    bool is_convex = true;
    for (std::size_t corner = 0; corner < rows_.size(); ++corner)
      is_convex = is_convex && !(turn(corner, corner + 1, corner + 2) < 0);
    if (!is_convex && rows_.size() > most_concave_corners)
      throw Error("a face that is not convex has more than the limit of " +
                  counted(most_concave_corners, "corner"));
    // An outline that crosses itself may have no ear, and what is left of it becomes a fan.
    for (std::size_t corner = 0, tries = 0; !is_convex && rows_.size() > 3 && tries < rows_.size();
         ++corner) {
      ++tries;
      if (!is_ear(corner)) continue;
      triangles.push_back({row(corner), row(corner + 1), row(corner + 2)});
      corner = (corner + 1) % rows_.size();
      rows_.erase(rows_.begin() + static_cast<std::ptrdiff_t>(corner));
      tries = 0;
    }
    for (std::size_t corner = 2; corner < rows_.size(); ++corner)
      triangles.push_back({row(0), row(corner - 1), row(corner)});
  }

 private:
  [[nodiscard]] std::uint32_t row(std::size_t corner) const { return rows_[corner % rows_.size()]; }
  [[nodiscard]] Eigen::Vector3d at(std::size_t corner) const {
    return {axes_[0]->at(row(corner)), axes_[1]->at(row(corner)), axes_[2]->at(row(corner))};
  }
  /// Positive where the way through the three corners turns as the face does.
  [[nodiscard]] double turn(std::size_t a, std::size_t b, std::size_t c) const {
    return (at(b) - at(a)).cross(at(c) - at(a)).dot(normal_);
  }

  /// Whether this corner and the next two form a triangle within the outline.
  [[nodiscard]] bool is_ear(std::size_t a) const {
    const std::size_t b = a + 1;
    const std::size_t c = a + 2;
    if (!(turn(a, b, c) > 0)) return false;
    for (std::size_t other = a + 3; other < a + rows_.size(); ++other) {
      const bool is_twin = at(other) == at(a) || at(other) == at(b) || at(other) == at(c);
      if (!is_twin && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0)
        return false;
    }
    return true;
  }

  std::vector<std::uint32_t> rows_;
  std::array<const Field*, 3> axes_;
  Eigen::Vector3d normal_ = Eigen::Vector3d::Zero();
};

}  // namespace

const Field* corners_of(const PointCloud& cloud) {
  const auto faces = std::ranges::find(cloud.attachments, face_element, &Table::name);
  if (faces == cloud.attachments.end() || faces->rows == 0) return nullptr;
  const Field* corners = faces->find("vertex_indices");
  if (corners == nullptr) corners = faces->find("vertex_index");
  return corners != nullptr && corners->list ? corners : nullptr;
}

const Field* checked_corners_of(const PointCloud& cloud) {
  const Field* const corners = corners_of(cloud);
  for (std::size_t index = 0; corners != nullptr && index < corners->value_count(); ++index) {
    const double row = corners->at(index);
    if (std::isnan(row) || row < 0 || row >= static_cast<double>(cloud.size()))
      throw Error("a face has a corner that is not among the " + counted(cloud.size(), "point"));
  }
  return corners;
}

std::vector<Triangle> triangles_of(const PointCloud& cloud) {
  std::vector<Triangle> triangles;
  const Field* const corners = checked_corners_of(cloud);
  if (corners == nullptr || !corners->list) return triangles;
  const auto axes = cloud.coordinates();
  const std::vector<std::size_t>& starts = corners->list->starts;
  std::vector<std::uint32_t> rows;
  for (std::size_t face = 0; face + 1 < starts.size(); ++face) {
    rows.clear();
    for (std::size_t index = starts[face]; index < starts[face + 1]; ++index)
      rows.push_back(static_cast<std::uint32_t>(corners->at(index)));
    if (rows.size() == 3) triangles.push_back({rows[0], rows[1], rows[2]});
    if (rows.size() > 3) Polygon(rows, axes).cut_into(triangles);
  }
  return triangles;
}

Table face_table_of(std::span<const Triangle> triangles) {
  ListLayout layout;
  layout.starts.resize(triangles.size() + 1);
  for (std::size_t face = 0; face < layout.starts.size(); ++face) layout.starts[face] = 3 * face;
  return face_table(triangles.data(), std::move(layout));
}

void FaceList::add_corner(std::uint32_t row) { corners_.push_back(row); }

void FaceList::end_face() {
  if (corners_.size() - layout_.starts.back() > 255) layout_.length_type = ScalarType::int32;
  layout_.starts.push_back(corners_.size());
}

void FaceList::attach_to(PointCloud& cloud) {
  if (layout_.starts.size() > 1) cloud.attachments.push_back(face_table(corners_.data(), std::move(layout_)));
}

}  // namespace urchin::cloud
