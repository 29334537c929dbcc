#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/cloud/simulation/scanner.hpp"

// Whole simulated jobs: a generated place, a scanner that suits it, and the merging and thinning after.

namespace urchin::cloud::simulation {

enum class Subject : std::uint8_t {
  rooms,     ///< From tripods, or with a spinning lidar that is carried through them.
  corner,    ///< Part of a room, with a depth camera.
  house,     ///< From outside, and perhaps from inside too.
  street,    ///< From tripods or from a vehicle.
  aerial,    ///< A town or hills, from above.
  hillside,  ///< From tripods.
  tunnel,    ///< With a profiler that moves along it, or from tripods.
  object,    ///< From one side or many, perhaps on a table.
  solids     ///< Sampled all over, as from a model or a CT scan, cavities too.
};

inline constexpr std::array<std::string_view, 9> subject_names{
    "rooms", "corner", "house", "street", "aerial", "hillside", "tunnel", "object", "solids"};

/// A different one for each seed, with no more than about `count` points.
[[nodiscard]] Survey random_survey(Subject subject, std::uint64_t seed, std::size_t count);

/// Two furnished rooms, as five tripod scans leave them. Nearly all of the `rays` give a point.
[[nodiscard]] Survey merged_rooms(std::size_t rays);

/// The same without their ceiling, so that one can look in, and thinned to about `count` points.
[[nodiscard]] Survey furnished_rooms(std::size_t count);

}  // namespace urchin::cloud::simulation
