#pragma once

#include <array>
#include <cstdint>

namespace urchin::mesh {

/// The triangles in a cell of marching cubes. A corner is a bit for each axis, with x the lowest. An edge is
/// its lower corner times four, plus its axis.
struct CubeCase {
  std::uint8_t triangles;
  std::array<std::uint8_t, 15> edges;
};

/// By the set of corners that are inside. Two cells agree on the face between them, and no triangle lies in a
/// face or has a side across one but the surface's own, so every edge of the mesh has two triangles.
[[nodiscard]] const std::array<CubeCase, 256>& cube_cases();

}  // namespace urchin::mesh
