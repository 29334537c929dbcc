#pragma once

#include <array>
#include <cstddef>

#include "core/hash/planes.hpp"

namespace urchin::hash {

/// Sums a weight for each plane that parts a code from one other, a byte at a time.
class WeightedHamming {
 public:
  WeightedHamming(Code origin, const std::array<double, plane_count>& weights);

  [[nodiscard]] constexpr double operator()(Code code) const {
    double sum = 0;
    for (std::size_t byte = 0; byte < sizeof(Code); ++byte)
      sum += sums_[byte][((code ^ origin_) >> (8 * byte)) % 256];
    return sum;
  }

 private:
  Code origin_;
  std::array<std::array<double, 256>, sizeof(Code)> sums_{};
};

}  // namespace urchin::hash
