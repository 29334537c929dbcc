#pragma once

#include <cstdint>

#include "core/geometry.hpp"
#include "gpu/cloud/search/implicit_tree.hpp"

namespace urchin::cloud {

struct alignas(16) Ball {
  Vec3 centre;
  float radius;  ///< Negative for nothing at all.
};

/// A symmetric matrix.
struct Spread {
  Vec3 squares;   ///< xx, yy, zz.
  Vec3 products;  ///< xy, yz, zx.

  [[nodiscard]] static constexpr Spread of(Vec3 a) {
    return {{a.x * a.x, a.y * a.y, a.z * a.z}, {a.x * a.y, a.y * a.z, a.z * a.x}};
  }
  constexpr Spread operator+(const Spread& other) const {
    return {squares + other.squares, products + other.products};
  }
  constexpr Spread operator*(float factor) const { return {squares * factor, products * factor}; }
};

/// What kernels read of Clusters. The arrays are by entry.
struct ClusterArrays : ImplicitTree<4> {
  const Ball* balls;  ///< Each holds its entry's points, around their centre of mass.
  const float* masses;
};

/// A tree for fitting planes to all the points in a ball.
struct BallArrays {
  /// A node this much smaller than the ball weighs as if it were all at its centre.
  static constexpr float detail = 0.45F;

  ClusterArrays tree;
  const Spread* spreads;  ///< For nodes only: the covariance of their points.
};

}  // namespace urchin::cloud
