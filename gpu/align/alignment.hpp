#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/progress.hpp"
#include "core/vec3d.hpp"
#include "gpu/buffer.hpp"

// Finding the poses that lay scans on each other. Every run, on either back end, gives the same bytes.

namespace urchin::align {

/// The first three rows of a 4 by 4 matrix, one after the other.
using Matrix = std::array<double, 12>;
inline constexpr Matrix identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

struct Scan {
  /// Near the origin, and in a unit that makes the fixed scan about 1 wide. Those that are not finite are
  /// passed over.
  gpu::Buffer<Vec3> positions;
  gpu::Buffer<Vec3> normals{};  ///< Empty unless they are exact, as a mesh's are. Their sides do not matter.
  Matrix given = identity;      ///< Where it now lies in the fixed scan's frame.
};

enum class Start : std::uint8_t { anywhere, given };

struct Options {
  Start start = Start::anywhere;
  bool scales = false;
};

/// Why a pose should not be trusted.
enum class Doubt : std::uint8_t {
  none,
  no_overlap,
  poor_fit,     ///< The surfaces cross, or barely meet.
  free_motion,  ///< They can slide or turn on each other.
  rival         ///< Another pose fits nearly as well.
};

struct Alignment {
  Matrix pose = identity;  ///< From the scan's frame to the fixed scan's.
  double rms = 0;          ///< Across the surface, where they overlap.
  double overlap = 0;      ///< The share of the scan's area that lies on its partner.
  Doubt doubt = Doubt::no_overlap;
  std::size_t partner = 0;  ///< The scan that it was joined to.
};

inline constexpr std::size_t least_points = 30;

/// The first scan stays fixed. Gives an alignment for each of the others. Throws an Error if one has too few
/// distinct points.
[[nodiscard]] std::vector<Alignment> align_scans(std::span<const Scan> scans, const Options& options,
                                                 Progress& progress);

/// The motion that best takes each first point to its second. Absent if they lie on a line.
[[nodiscard]] std::optional<Matrix> motion_of_pairs(std::span<const std::array<Vec3d, 2>> pairs, bool scales);

}  // namespace urchin::align
