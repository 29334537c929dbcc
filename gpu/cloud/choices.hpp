#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/cloud/local_positions.hpp"

// What a job found out about its cloud, and decided by itself. Lengths are in local units.

namespace urchin::cloud {

struct Sampling {
  std::size_t neighbours = 0;   ///< In a typical point's plane.
  float spacing = 0;            ///< The side of a typical point's share of the surface.
  float noise = 0;              ///< The typical scatter about the surface; 0 if too small to need averaging.
  std::size_t wall_points = 0;  ///< Those in walls so thin that both sides share a neighbourhood.
  std::size_t strays = 0;       ///< Those on no surface, which have no say in any sign.
};

/// Where `Orientation::automatic` took its signs from.
enum class Basis : std::uint8_t { sensors, solids, scanner, above, open, visibility, viewpoints };

struct Reasoning {
  Basis basis = Basis::solids;
  std::size_t solid_points = 0;   ///< Those on surfaces that enclose a volume.
  std::size_t sensor_points = 0;  ///< Those whose sensor's position is in the file.
  bool pinned = false;
  std::optional<Vec3> scanner{};  ///< For `Basis::scanner`: where the point density puts it.
  bool inward = false;            ///< The normals mostly face each other, as in a room or a street.
  bool doubtful = false;          ///< Much of the cloud may as well have been seen from the other side.
  /// `SeenFrom` fitted either side of this open cloud, and the evidence plainly chose one.
  bool seen_from_unused = false;
};

/// The note for a doubtful side on which the user has said nothing yet.
inline constexpr std::string_view doubtful_side_note =
    "The points do not show which side they were scanned from, so the normals may be inside out: pass "
    "--seen-from inside or outside, or a --viewpoint X,Y,Z where the scanner stood.";

[[nodiscard]] std::string_view name_of(Basis basis);

/// Phrases for a summary, with lengths in the cloud's own units.
[[nodiscard]] std::string describe(const Sampling& sampling, const LocalFrame& frame);
[[nodiscard]] std::string describe(const Reasoning& reasoning, const LocalFrame& frame);

}  // namespace urchin::cloud
