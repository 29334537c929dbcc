#pragma once

#include <cstdint>

namespace urchin::cloud {

/// How a job linked the points, so that the same neighbour graph and votes can be made again. The defaults
/// suit normals that came with a file.
struct GraphSettings {
  std::uint32_t k = 16;
  bool merges_duplicates = false;  ///< Rows in one place share a point.
  bool models_noise = true;        ///< Planes are fitted over as many points as the noise calls for.
  bool automatic_k = true;         ///< The normals are those planes, and not fits to the k nearest.
  bool one_sided = false;          ///< Points that lie one above the other do not vote on each other's sign.
};

}  // namespace urchin::cloud
