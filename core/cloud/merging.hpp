#pragma once

#include <span>
#include <string>

#include "core/cloud/point_cloud.hpp"

namespace urchin::cloud {

struct NamedCloud {
  std::string name;
  PointCloud cloud;
};

/// The rows of all, one cloud after the other, in the first's units. Each scan keeps its sensor, and the
/// field `source` counts the clouds from 1. `notes` says what became of all that only some have. Throws if
/// only some are in degrees.
[[nodiscard]] PointCloud merged(std::vector<NamedCloud> clouds, Notes& notes);

}  // namespace urchin::cloud
