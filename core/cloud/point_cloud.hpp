#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/cloud/units.hpp"
#include "core/geometry.hpp"
#include "core/notes.hpp"
#include "core/table.hpp"

namespace urchin::cloud {

/// A point's index and one flag share 32 bits on the device.
inline constexpr std::size_t most_points = 2'000'000'000;

inline constexpr std::array<std::string_view, 3> position_names{"x", "y", "z"};
inline constexpr std::array<std::string_view, 3> normal_names{"nx", "ny", "nz"};
inline constexpr std::array<std::string_view, 3> colour_names{"red", "green", "blue"};

/// Where a sensor stood and how it was turned, in the cloud's coordinates.
struct Pose {
  std::array<double, 3> position{};
  std::array<double, 4> rotation{1, 0, 0, 0};  ///< A unit quaternion: w, x, y, z.

  friend bool operator==(const Pose&, const Pose&) = default;
};

/// A run of rows that were recorded together.
struct Scan {
  std::size_t first_row = 0;
  std::size_t rows = 0;
  std::optional<Pose> sensor{};  ///< Only where the file really gives one.
  std::size_t grid_width = 0;    ///< The rows to a line of an organised scan; else 0.

  friend bool operator==(const Scan&, const Scan&) = default;
};

struct LasHeader;

/// A cloud as its file has it. Nothing here is rounded, reordered or left out.
struct PointCloud {
  Table points{.name = "vertex"};
  std::vector<Table> attachments{};        ///< A mesh's faces, and any other PLY element.
  std::vector<std::string> comments{};     ///< Whole PLY header lines: `comment ...` and `obj_info ...`.
  std::vector<Scan> scans{};               ///< In row order; empty when the file knows of none.
  std::string crs{};                       ///< The coordinate system: its WKT, where the file has that.
  std::shared_ptr<const LasHeader> las{};  ///< For a cloud from a LAS file, what writing one again needs.
  Units units{};                           ///< As far as the file or the user says.
  bool zeros_are_gaps = false;             ///< Whether a row at 0 0 0 stands for no point.
  /// For a table that was just read, the columns of x, y and z, counted from 1; else zeros.
  std::array<std::size_t, 3> source_columns{};

  [[nodiscard]] std::size_t size() const { return points.rows; }

  /// The x, y and z fields. Throws when one is missing.
  [[nodiscard]] std::array<const Field*, 3> coordinates() const;

  /// Whether it has nx, ny and nz, and they are not all zero or NaN.
  [[nodiscard]] bool has_normals() const;
};

/// The box around the rows whose coordinates are all finite.
struct FiniteBounds {
  std::size_t count = 0;
  std::array<double, 3> low{};
  std::array<double, 3> high{};
};

[[nodiscard]] FiniteBounds finite_bounds(const PointCloud& cloud);
[[nodiscard]] bool is_finite_row(const std::array<const Field*, 3>& coordinates, std::size_t row);

/// A name without what differs between programs: "Normal X", "normal_x" and "NormalX [m]" give "normalx".
[[nodiscard]] std::string spelling_of(std::string_view name);

/// The column of numbers whose name has that spelling; null when there is none.
[[nodiscard]] const Field* field_spelt(const Table& points, std::string_view spelling);

/// "columns 2, 3 and 4"; empty unless it has `source_columns`.
[[nodiscard]] std::string source_columns_text(const PointCloud& cloud);

/// Renames the normals to nx, ny and nz, whatever their file calls them.
void recognise_normals(Table& points);

[[nodiscard]] PointCloud cloud_from_positions(std::span<const Vec3> positions);

/// `cloud` with `normals` in the places of any that it had, or else as its last three fields.
[[nodiscard]] PointCloud with_normals(PointCloud cloud, std::array<Field, 3> normals, Notes& notes);

/// `cloud` with `extras` after its own fields. One whose name is taken gets underscores added.
[[nodiscard]] PointCloud with_extras(PointCloud cloud, std::vector<Field> extras, Notes& notes);

}  // namespace urchin::cloud
