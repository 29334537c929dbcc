#pragma once

#include <cstdint>

#include <cuda/std/bit>

#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// A geometric mean of the positive values, to within 6%. A float's bits are nearly its logarithm,
/// and unlike real logarithms they add up to the same sum in any order.
struct LogMean {
  std::uint64_t bits = 0;
  std::uint64_t count = 0;

  [[nodiscard]] URCHIN_PORTABLE static LogMean of(float value) {
    return value > 0 ? LogMean{cuda::std::bit_cast<std::uint32_t>(value), 1} : LogMean{};
  }
  [[nodiscard]] URCHIN_PORTABLE float value() const {
    return count == 0 ? 0 : cuda::std::bit_cast<float>(static_cast<std::uint32_t>(bits / count));
  }
  constexpr LogMean operator+(const LogMean& other) const { return {bits + other.bits, count + other.count}; }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
