#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "core/cloud/local_positions.hpp"
#include "core/cloud/normals_options.hpp"

namespace urchin::cloud {

/// The local position from which a run of rows was seen.
struct SensorPosition {
  std::uint32_t first_row = 0;
  std::uint32_t rows = 0;
  Vec3 position{};
};

using Eye = SensorPosition;  ///< Its name in release 0.1.

/// What is known of a cloud's sides before any are computed.
struct Guides {
  std::vector<SensorPosition> eyes{};  ///< In row order: the viewpoint, or the file's sensors.
  RawVector<Vec3> normals{};           ///< By row, for `Orientation::existing`: of unit length, or zero.
  /// For `Orientation::automatic`, as local positions: the options' viewpoint, and their viewpoints.
  std::optional<Vec3> viewpoint{};
  std::vector<Vec3> stations{};
};

/// The rows that the sensors have seen.
[[nodiscard]] std::size_t rows_seen(std::span<const SensorPosition> sensors);

/// The positions in a file of any cloud format. Throws a FileError if there are none, or one is not finite.
[[nodiscard]] Viewpoints read_viewpoints(const std::filesystem::path& path, Progress& progress, Notes& notes);

/// The cloud's own normals by row, of unit length or zero. Throws when it has none.
[[nodiscard]] RawVector<Vec3> unit_normals(const PointCloud& cloud);

/// Those that `options` has a use for. Throws when it needs normals that the cloud lacks, and for a
/// viewpoint that is absurdly far from it.
[[nodiscard]] Guides guides_for(const PointCloud& cloud, const LocalFrame& frame,
                                const NormalsOptions& options);

}  // namespace urchin::cloud
