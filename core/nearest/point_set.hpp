#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "core/cloud/formats.hpp"

namespace urchin::nearest {

inline constexpr std::size_t most_dimensions = 16;

/// Points of any dimension: a cloud, or the rows of a table.
struct PointSet {
  Table coordinates;                         ///< A field for each dimension.
  std::optional<cloud::PointCloud> cloud{};  ///< Present in three dimensions.

  [[nodiscard]] std::size_t size() const { return coordinates.rows; }
  [[nodiscard]] std::size_t dimensions() const { return coordinates.fields.size(); }
};

[[nodiscard]] PointSet set_of(const cloud::PointCloud& cloud);
[[nodiscard]] PointSet set_of(Table coordinates);

/// A `.npy` table, or a cloud. Never returns an empty set. Errors name the file.
[[nodiscard]] PointSet read_point_set(const std::filesystem::path& path, const Progress& progress,
                                      Notes& notes, const cloud::ReadOptions& options = {});

}  // namespace urchin::nearest
