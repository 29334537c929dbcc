#include "core/hash/weighted_hamming.hpp"

namespace urchin::hash {

WeightedHamming::WeightedHamming(Code origin, const std::array<double, plane_count>& weights)
    : origin_(origin) {
  for (std::size_t bit = 0; bit < plane_count; ++bit) {
    auto& sums = sums_.at(bit / 8);
    const std::size_t lower = std::size_t{1} << (bit % 8);
    for (std::size_t value = 0; value < lower; ++value)
      sums[lower + value] = sums[value] + weights[plane_count - 1 - bit];
  }
}

}  // namespace urchin::hash
