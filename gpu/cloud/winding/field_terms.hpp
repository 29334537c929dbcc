#pragma once

// The arithmetic of a field's sums, for a target in each lane: one lane on a card, and a vector of them on
// the CPU. All round alike, since none fuses a multiplication with an addition.

#include <array>
#include <cstdint>

#include "gpu/cloud/search/clusters.hpp"
#include "gpu/cloud/surface/surface.hpp"
#include "gpu/cloud/winding/field_sums.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

inline constexpr std::uint32_t packet_size = 32;
inline constexpr float over_4_pi = 0.25F / pi_f;

constexpr std::size_t packets_for(std::size_t targets) { return (targets + packet_size - 1) / packet_size; }

/// What kernels read of FieldTerms.
struct FieldArrays {
  ClusterArrays tree;
  const Source* sources;
  const Ball* targets;
  std::uint32_t count;
  const std::uint64_t* list_starts;  ///< Null without lists.
  const std::uint32_t* lists;
  float widening;
};

// `Lanes` gives the types `Reals` and `Words`, and their `count` of lanes. Vectors pass by reference, because
// their calling convention depends on the instructions that a function is compiled for.

template <class Lanes>
URCHIN_PORTABLE float in_lane(const typename Lanes::Reals& values, std::uint32_t lane) {
  return __builtin_bit_cast(std::array<float, Lanes::count>, values)[lane];
}

/// A lane for each of the targets from `first`. Lanes past the end repeat the last.
template <class Lanes>
struct FieldTargets {
  Lanes::Reals x{};
  Lanes::Reals y{};
  Lanes::Reals z{};
  Lanes::Reals squared_width{};

  FieldTargets() = default;
  URCHIN_PORTABLE FieldTargets(const FieldArrays& field, std::uint32_t first, float widening) {
    std::array<std::array<float, Lanes::count>, 4> columns{};
    for (std::uint32_t lane = 0; lane < Lanes::count; ++lane) {
      const Ball target = field.targets[std::min(first + lane, field.count - 1)];
      columns[0][lane] = target.centre.x;
      columns[1][lane] = target.centre.y;
      columns[2][lane] = target.centre.z;
      columns[3][lane] = (target.radius * widening) * (target.radius * widening);
    }
    *this = __builtin_bit_cast(FieldTargets, columns);
  }
};

/// From the targets to a source.
template <class Lanes>
struct FieldSteps {
  using Reals = Lanes::Reals;

  Reals x;
  Reals y;
  Reals z;
  Reals squared_length;  ///< With the width.
  Reals inverse_length;

  URCHIN_PORTABLE FieldSteps(const FieldTargets<Lanes>& from, Vec3 to)
      : x(to.x - from.x),
        y(to.y - from.y),
        z(to.z - from.z),
        squared_length(x * x + y * y + z * z + from.squared_width) {
    // To within 0.07%, by a guess from the exponent and one tuned Newton step. Unlike the hardware's
    // estimates it is the same everywhere, and it is several times faster than a root and a division.
    const auto guess = __builtin_bit_cast(
        Reals, 0x5F1FFFF9U - (__builtin_bit_cast(typename Lanes::Words, squared_length) >> 1U));
    inverse_length = guess * (0.703952253F * (2.38924456F - squared_length * guess * guess));
  }
};

/// A cluster is opened for a whole packet if any `squared_length` to it is less.
constexpr float squared_opening(const Ball& cluster) {
  return (field_opening * cluster.radius) * (field_opening * cluster.radius);
}

template <class Lanes, class Result>
struct FieldSums;

/// Of dipoles.
template <class Lanes>
struct FieldSums<Lanes, Reading> {
  using Reals = Lanes::Reals;

  Reals x{};
  Reals y{};
  Reals z{};
  Reals winding{};

  URCHIN_PORTABLE void add(const FieldSteps<Lanes>& steps, Vec3 moment) {
    const Reals squared = steps.inverse_length * steps.inverse_length;
    const Reals cubed = squared * steps.inverse_length;
    const Reals along = steps.x * moment.x + steps.y * moment.y + steps.z * moment.z;
    const Reals pull = along * (3 * squared);
    x += (moment.x - steps.x * pull) * cubed;
    y += (moment.y - steps.y * pull) * cubed;
    z += (moment.z - steps.z * pull) * cubed;
    winding += along * cubed;
  }

  [[nodiscard]] URCHIN_PORTABLE Reading at(std::uint32_t lane) const {
    return {Vec3{in_lane<Lanes>(x, lane), in_lane<Lanes>(y, lane), in_lane<Lanes>(z, lane)} * over_4_pi,
            in_lane<Lanes>(winding, lane) * over_4_pi};
  }
};

/// Of charges.
template <class Lanes>
struct FieldSums<Lanes, Vec3> {
  using Reals = Lanes::Reals;

  Reals x{};
  Reals y{};
  Reals z{};

  URCHIN_PORTABLE void add(const FieldSteps<Lanes>& steps, Vec3 moment) {
    const Reals pull = (moment.x * steps.inverse_length) * (steps.inverse_length * steps.inverse_length);
    x -= steps.x * pull;
    y -= steps.y * pull;
    z -= steps.z * pull;
  }

  [[nodiscard]] URCHIN_PORTABLE Vec3 at(std::uint32_t lane) const {
    return Vec3{in_lane<Lanes>(x, lane), in_lane<Lanes>(y, lane), in_lane<Lanes>(z, lane)} * over_4_pi;
  }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
