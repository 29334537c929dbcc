#pragma once

#include <cstdint>

#include "gpu/cloud/surface/surface.hpp"

// A plane fit cuts across curves and edges. Once normals have their sides, neighbours can mend that.

namespace urchin::cloud {

/// The plane of the flat face that a point is known to lie on.
struct alignas(16) Face {
  Vec3 normal;
  float roughness;  ///< Of the fit that found it.
};

/// How far a point's nearest neighbour lies off its plane: `low` against the neighbourhood's radius, and
/// `lower` than a further neighbour. On an exact plane there is `none`.
enum class Lift : std::uint8_t { none, low_and_lower, low, lower, high };

/// Turns each clean normal to fit the arcs through it and its near neighbours, and gives a point whose fit is
/// far rougher than a neighbour's that neighbour's face, if it lies on it. `planes` are oriented. A sign that
/// is `given` stays on its guide's side; that may be empty.
template <Backend B>
void sharpen(const Surface& surface, const Buffer<float>& given, Buffer<Plane>& planes, Search search,
             const Progress& progress);

}  // namespace urchin::cloud
