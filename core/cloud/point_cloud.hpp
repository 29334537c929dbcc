#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/notes.hpp"
#include "core/table.hpp"

namespace urchin::cloud {

/// A point's index and one flag share 32 bits on the device.
inline constexpr std::size_t most_points = 2'000'000'000;

inline constexpr std::array<std::string_view, 3> position_names{"x", "y", "z"};
inline constexpr std::array<std::string_view, 3> normal_names{"nx", "ny", "nz"};

/// A cloud as its file has it. Nothing here is rounded, reordered or left out.
struct PointCloud {
  Table points{.name = "vertex"};
  std::vector<Table> attachments{};     ///< A mesh's faces, and any other PLY element.
  std::vector<std::string> comments{};  ///< Whole PLY header lines: `comment ...` and `obj_info ...`.

  [[nodiscard]] std::size_t size() const { return points.rows; }

  /// The x, y and z fields. Throws when one is missing.
  [[nodiscard]] std::array<const Field*, 3> coordinates() const;
};

[[nodiscard]] PointCloud cloud_from_positions(std::span<const Vec3> positions);

/// `cloud` with `normals` as its last three fields, in place of any that it had.
[[nodiscard]] PointCloud with_normals(PointCloud cloud, std::array<Field, 3> normals, Notes& notes);

}  // namespace urchin::cloud
