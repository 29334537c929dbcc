#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

#include "core/geometry.hpp"

namespace urchin::cloud::simulation {

inline constexpr float full_turn = 2 * std::numbers::pi_v<float>;

/// Seeded random numbers, by SplitMix64. The standard distributions differ between libraries, and
/// the standard engines are too costly to seed once for every ray.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) { state_ = bits(); }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30U) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27U) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31U;
  }

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(bits() >> 40U) * 0x1p-24F;
  }
  /// Evenly spread in its logarithm.
  float scale(float low, float high) { return low * std::pow(high / low, between(0, 1)); }
  /// Both ends are included.
  int whole(int low, int high) {
    return low + static_cast<int>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool chance(float probability) { return between(0, 1) < probability; }
  float angle() { return between(0, full_turn); }

  float gaussian() {
    const float radius = std::sqrt(-2 * std::log(1 - between(0, 1)));
    return radius * std::cos(angle());
  }
  Vec3 between(Vec3 low, Vec3 high) {
    return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
  }
  Vec3 gaussians() { return {gaussian(), gaussian(), gaussian()}; }
  Vec3 direction() { return normalised(gaussians()); }

 private:
  std::uint64_t state_;
};

}  // namespace urchin::cloud::simulation
