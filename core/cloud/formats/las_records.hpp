#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "core/cloud/formats/las_plan.hpp"

namespace urchin::cloud {

/// What a LAS header says of the points that follow it.
struct LasTotals {
  std::size_t points = 0;
  std::array<std::uint64_t, 15> by_return{};
  std::array<double, 3> low{infinite, infinite, infinite};
  std::array<double, 3> high{-infinite, -infinite, -infinite};
  double earliest = infinite;  ///< GPS time.
  double latest = -infinite;

  void add(const LasTotals& other);

 private:
  static constexpr double infinite = std::numeric_limits<double>::infinity();
};

/// The point records of these rows, which have finite positions, one after the other. `totals` gains them.
[[nodiscard]] std::string las_records_of(const LasPlan& plan, std::span<const std::uint32_t> rows,
                                         LasTotals& totals);

}  // namespace urchin::cloud
