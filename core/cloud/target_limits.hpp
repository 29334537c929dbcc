#pragma once

#include <cstdint>
#include <string_view>

#include "core/cloud/point_cloud.hpp"

namespace urchin::cloud {

enum class ListSupport : std::uint8_t { none, even, any };
enum class ScanSupport : std::uint8_t { none, one, any };

/// What a format can hold besides columns of numbers.
struct TargetLimits {
  std::string_view name;
  ListSupport lists = ListSupport::none;
  ScanSupport scans = ScanSupport::none;
  bool attachments = false;
  bool comments = false;
  bool text = false;
  bool wide_integers = false;
  bool las_header = false;  ///< The coordinate system, and LAS's own records.
  bool faces = false;       ///< Of all attachments, those alone.
};

inline constexpr TargetLimits ply_limits{.name = "PLY",
                                         .lists = ListSupport::any,
                                         .scans = ScanSupport::any,
                                         .attachments = true,
                                         .comments = true};

/// `cloud` as the target can hold it, with a note for everything that this drops or changes.
[[nodiscard]] PointCloud within_limits(PointCloud cloud, const TargetLimits& limits, Notes& notes);

}  // namespace urchin::cloud
