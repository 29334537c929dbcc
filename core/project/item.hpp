#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/cloud/formats.hpp"
#include "core/cloud/graph_settings.hpp"
#include "core/cloud/measuring.hpp"
#include "core/cloud/normals_options.hpp"
#include "core/cloud/point_cloud.hpp"
#include "core/cloud/samples.hpp"
#include "core/project/column.hpp"
#include "core/project/row_set.hpp"
#include "core/project/transform.hpp"

namespace urchin::project {

/// Names an item within its project, whatever it is called. They count from 1, and none is used twice.
using ItemId = std::uint32_t;
inline constexpr ItemId no_item = 0;

/// The columns that say where a cloud's points are, and which rows are points.
inline constexpr std::array<std::string_view, 4> placing_names{"x", "y", "z", cloud::withheld_name};

/// Where a cloud came from. The project holds all of it, so the file need not exist any more.
struct Source {
  std::filesystem::path path{};  ///< Absolute; for a built-in sample, only a name.
  bool is_sample = false;
  cloud::ReadOptions reading{};
};

/// What the `normals` operation found besides the normals. The columns are by row, and are absent if nothing
/// could have shown or saved them.
struct NormalsRecord {
  std::size_t step = 0;  ///< Its place among the project's steps.
  cloud::GraphSettings graph{};
  bool oriented = false;
  std::vector<cloud::Pin> pins{};
  RowSet left_out{};  ///< The rows that had been deleted by then.
  std::optional<Column> component{};
  std::optional<Column> confidence{};
  std::optional<Column> curvature{};
  /// Empty unless the side is doubtful. Then the confidence if the cloud was seen from inside, and if from
  /// outside, each with its sign bit set where the normal turns over.
  std::vector<Column> answers{};
};

/// What `nearest` or `change` found besides the distances.
struct DistancesRecord {
  std::size_t step = 0;
  ItemId reference = no_item;  ///< `no_item` if that was a file outside the project.
  std::string reference_name{};
  std::filesystem::path reference_file{};  ///< Of one outside the project.
  bool is_signed = false;
  std::optional<double> tolerance{};
  Transform transform{};                ///< The item's, at that time.
  std::vector<std::string> fields{};    ///< The names of the distance fields, nearest first.
  std::optional<Column> nearest_row{};  ///< uint32: the reference's row, or `nearest::no_match`.
};

/// One cloud of a project. Hand edits and the transform lie beside its columns and change none of them, so a
/// new version of an item costs little.
struct Item {
  ItemId id = no_item;
  std::string name{};
  Source source{};
  /// The number of rows, the scans, faces and coordinate system. Its points have no fields.
  cloud::PointCloud header{};
  std::vector<Column> columns{};  ///< In the order in which they are exported.

  Transform transform{};          ///< From the columns x, y and z to the project's space.
  Transform normals_transform{};  ///< The part of that which came after the normals were made.

  RowSet flipped{};  ///< Their normals are the opposite of the columns'.
  RowSet chosen{};   ///< The user has chosen their sides.
  RowSet deleted{};
  cloud::SeenFrom seen_from = cloud::SeenFrom::unknown;  ///< The user's answer for a doubtful side.

  std::shared_ptr<const NormalsRecord> normals{};      ///< Null unless the normals were computed.
  std::shared_ptr<const DistancesRecord> distances{};  ///< Of the last comparison; may be null.
  std::vector<DistancesRecord> earlier_distances{};  ///< To other references, and without their nearest rows.
  /// The number of steps up to the last that changed its points or normals.
  std::size_t revision = 0;

  [[nodiscard]] std::size_t rows() const { return header.size(); }
  [[nodiscard]] std::size_t kept_rows() const { return rows() - deleted.count(); }

  /// The column of that name in any letter case, the exact one first; null when there is none.
  [[nodiscard]] const Column* find(std::string_view column_name) const;
  /// Appends a column, and returns its name. If that is taken it gets underscores, and `notes` says so.
  std::string add(const Column& column, Notes& notes);
  /// Removes a column, and what is recorded of it if it holds distances.
  void drop(const std::string& column_name);
  /// Computed normals, or a file's own that are not all zero or NaN. Those on a device are taken on trust.
  [[nodiscard]] bool has_normals() const;
  /// Fetches what a device still holds.
  void bring_to_host(const Progress& progress) const;
  /// Those of the fields, the records and the edits.
  [[nodiscard]] std::vector<Column> all_columns() const;
};

/// An item with no id yet, which is named after its source.
[[nodiscard]] Item item_of(cloud::PointCloud cloud, Source source);

[[nodiscard]] Item item_of(const cloud::Sample& sample);

/// One that a step has made of `parent`, and of others maybe. It is called `name`, and has no file.
[[nodiscard]] Item item_made_of(const Item& parent, cloud::PointCloud cloud, std::string name);

/// Beside its source and named after it, without an extension.
[[nodiscard]] std::filesystem::path suggested_path(const Item& item);

/// A warning if both name a coordinate system, and not the same; else empty.
[[nodiscard]] std::string note_on_coordinate_systems(const cloud::PointCloud& a, const cloud::PointCloud& b);
/// The same with their names, and also if their x are in different units.
[[nodiscard]] std::string note_on_coordinate_systems(const Item& a, const Item& b);

/// An item from the file at `path`, with no id, to serve as a reference in another project.
[[nodiscard]] std::shared_ptr<const Item> outside_project(Item item, const std::filesystem::path& path);

/// Whether the two have the same points in the same places, deleted or not.
[[nodiscard]] bool same_positions(const Item& a, const Item& b);
/// Whether, besides, they have the same normals before any flip.
[[nodiscard]] bool same_normals(const Item& a, const Item& b);

/// Tells clouds apart by their size and a sample of their coordinates, so that an edit of one cloud's rows is
/// not replayed on another's.
[[nodiscard]] std::string fingerprint_of(const Item& item);

}  // namespace urchin::project
