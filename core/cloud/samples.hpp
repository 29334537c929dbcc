#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"

namespace urchin::cloud {

/// Points on a generated surface, z up, each with its true normal.
struct SampledSurface {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
};

struct Sample {
  std::string_view id;
  std::string_view title;
  std::string_view description;
  std::size_t points;  ///< The size at which the window offers it.
  /// About `count` points, the same ones on every call.
  SampledSurface (*generate)(std::size_t count);
};

[[nodiscard]] std::span<const Sample> samples();

}  // namespace urchin::cloud
