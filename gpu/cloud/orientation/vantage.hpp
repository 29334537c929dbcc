#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/geometry.hpp"
#include "core/progress.hpp"

// From where was an open scene seen? Answered on the host, from a sample of its surface.

namespace urchin::cloud {

inline constexpr std::size_t most_discs = 2048;

// NOLINTNEXTLINE(performance-enum-size): a Disc is copied whole, so it must have no padding
enum class Sides : std::uint32_t { open, wall, solid };

/// A point, standing for the surface around it.
struct Disc {
  Vec3 centre;
  Vec3 normal;  ///< Of either sign.
  float area;   ///< Zero for a stray.
  float roughness;
  Sides sides;
  Vec3 outward;  ///< For a wall or a solid: the point's own normal.
};

/// The one place from which a scanner would have left these densities, and seen all of these discs.
[[nodiscard]] std::optional<Vec3> locate_scanner(std::span<const Disc> discs, const Progress& progress);

/// Whether the discs that are on no solid are mostly level and single, and do not cover each other.
[[nodiscard]] bool is_seen_from_above(std::span<const Disc> discs);

}  // namespace urchin::cloud
