#pragma once

#include <algorithm>
#include <cstdint>

#include "core/geometry.hpp"

// The arrays of a tree whose nodes can stand in for their points, as either back end reads them.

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

/// The entries from `first` up to `end`.
struct Children {
  std::uint32_t first;
  std::uint32_t end;
};

/// A complete binary tree over runs of four points in curve order. Entry 1 is the root, the
/// children of node n are 2n and 2n + 1, and the points themselves follow the last node.
struct ClusterArrays {
  static constexpr std::uint32_t twig_size = 4;
  static constexpr std::uint32_t page_size = 64;

  std::uint32_t first_twig;
  std::uint32_t count;
  const Ball* balls;  ///< Each holds its entry's points, around their centre of mass.
  const float* masses;
  /// Null for a whole tree. The arrays of an excerpt hold only some pages, and this says where each starts.
  const std::uint32_t* pages;

  [[nodiscard]] constexpr std::uint32_t entry_of(std::uint32_t point) const { return 2 * first_twig + point; }
  [[nodiscard]] constexpr bool is_node(std::uint32_t entry) const { return entry < 2 * first_twig; }
  [[nodiscard]] constexpr std::uint32_t entries() const { return entry_of(count); }

  /// Where the arrays keep an entry.
  [[nodiscard]] constexpr std::uint32_t place_of(std::uint32_t entry) const {
    return pages == nullptr ? entry : pages[entry / page_size] + entry % page_size;
  }

  [[nodiscard]] constexpr Children children(std::uint32_t node) const {
    if (node < first_twig) return {2 * node, 2 * node + 2};
    const std::uint32_t first = std::min((node - first_twig) * twig_size, count);
    return {entry_of(first), entry_of(std::min(first + twig_size, count))};
  }
};

/// A tree for fitting planes to all the points in a ball.
struct BallArrays {
  /// A node this much smaller than the ball weighs as if it were all at its centre.
  static constexpr float detail = 0.45F;

  ClusterArrays tree;
  const Spread* spreads;  ///< For nodes only: the covariance of their points.
};

}  // namespace urchin::cloud
