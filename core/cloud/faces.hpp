#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/cloud/point_cloud.hpp"

// A mesh is a cloud with faces, which are kept as PLY keeps them: a table with a list of corners.

namespace urchin::cloud {

inline constexpr std::string_view face_element = "face";

/// Rows of points, anticlockwise as seen from the front.
using Triangle = std::array<std::uint32_t, 3>;

/// The list of each face's corners; null if there are no faces.
[[nodiscard]] const Field* corners_of(const PointCloud& cloud);

/// The same, but throws if a corner is not one of the cloud's rows.
[[nodiscard]] const Field* checked_corners_of(const PointCloud& cloud);

/// Each face as triangles that stay within its outline. Throws as `checked_corners_of` does.
[[nodiscard]] std::vector<Triangle> triangles_of(const PointCloud& cloud);

[[nodiscard]] Table face_table_of(std::span<const Triangle> triangles);

/// Gathers faces as a reader finds them.
class FaceList {
 public:
  void add_corner(std::uint32_t row);
  void end_face();

  /// Gives them to `cloud`, if there are any.
  void attach_to(PointCloud& cloud);

 private:
  std::vector<std::uint32_t> corners_;
  ListLayout layout_;
};

}  // namespace urchin::cloud
