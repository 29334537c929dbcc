#pragma once

#include <cstdint>
#include <vector>

#include "core/parameter.hpp"

namespace urchin::cloud {

inline constexpr IntegerRange k_range{.minimum = 3, .maximum = 128};

enum class Orientation : std::uint8_t { mst, none };

struct NormalsOptions {
  int k = 16;
  Orientation orientation = Orientation::mst;

  friend bool operator==(const NormalsOptions&, const NormalsOptions&) = default;
};

[[nodiscard]] std::vector<Parameter> parameters_of(NormalsOptions& options);

}  // namespace urchin::cloud
