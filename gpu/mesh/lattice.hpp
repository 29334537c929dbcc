#pragma once

#include <array>
#include <cstdint>

#include "core/geometry.hpp"

// The indicator lives on the nodes of a cubic lattice with several levels. Level 0 is the finest, and each
// next has cells twice as large, up to a root of one brick. A level holds only the bricks that it needs.

namespace urchin::mesh {

inline constexpr int brick_side = 4;
inline constexpr std::uint32_t brick_nodes = 64;
/// With more, a float could not place a point within a cell.
inline constexpr int most_levels = 18;

/// In place of a brick or a node: the level does not hold it, or it is beyond the lattice.
inline constexpr std::uint32_t absent = 0xFFFFFFFF;
inline constexpr std::uint32_t beyond = 0xFFFFFFFE;

constexpr bool exists(std::uint32_t index) { return index < beyond; }

struct Index3 {
  int x;
  int y;
  int z;

  friend constexpr Index3 operator+(Index3 a, Index3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Index3 operator*(Index3 a, int factor) {
    return {a.x * factor, a.y * factor, a.z * factor};
  }
  /// Rounds down.
  friend constexpr Index3 operator>>(Index3 a, int bits) {
    return {a.x >> bits, a.y >> bits, a.z >> bits};
  }  // NOLINT(bugprone-signed-bitwise)

  [[nodiscard]] constexpr Vec3 as_vector() const {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  }
  /// Its last bits, as one of a cube's eight corners.
  [[nodiscard]] constexpr std::uint32_t octant() const { return low_bits(1); }
  /// Of a node, its place among those of its brick.
  [[nodiscard]] constexpr std::uint32_t in_brick() const { return low_bits(2); }

 private:
  [[nodiscard]] constexpr std::uint32_t low_bits(unsigned bits) const {
    const std::uint32_t mask = (1U << bits) - 1;
    return (static_cast<std::uint32_t>(x) & mask) | (static_cast<std::uint32_t>(y) & mask) << bits |
           (static_cast<std::uint32_t>(z) & mask) << 2 * bits;
  }
};

constexpr Index3 corner_of(std::uint32_t octant) {
  return {static_cast<int>(octant & 1U), static_cast<int>(octant >> 1U & 1U),
          static_cast<int>(octant >> 2U & 1U)};
}

/// A node's place within its brick.
constexpr Index3 place_of(std::uint32_t node) {
  return {static_cast<int>(node & 3U), static_cast<int>(node >> 2U & 3U), static_cast<int>(node >> 4U & 3U)};
}

/// One of the 27 steps to a neighbour or to nowhere.
constexpr Index3 step_of(std::uint32_t index) {
  return {static_cast<int>(index % 3) - 1, static_cast<int>(index / 3 % 3) - 1,
          static_cast<int>(index / 9) - 1};
}

/// 4 by 4 by 4 nodes, and the cells that have them as their lowest corners.
struct alignas(16) Brick {
  Index3 place;  ///< Counted in bricks.
  std::uint32_t parent;
  std::array<std::uint32_t, 27> around;  ///< By `step_of`.
  std::uint32_t padding;

  [[nodiscard]] constexpr std::uint32_t neighbour(Index3 step) const {
    return around[static_cast<std::uint32_t>(13 + step.x + 3 * step.y + 9 * step.z)];
  }

  /// The node at that place, counted from this brick's first; it may lie in a neighbour.
  [[nodiscard]] constexpr std::uint32_t node_at(Index3 local) const {
    const std::uint32_t brick = neighbour(local >> 2);
    return exists(brick) ? brick * brick_nodes + local.in_brick() : brick;
  }
};

struct Lattice {
  Vec3 origin{};
  float cell = 0;
  int root = 0;  ///< The coarsest level.

  [[nodiscard]] constexpr float cell_at(int level) const {
    return cell * static_cast<float>(1U << static_cast<unsigned>(level));
  }
};

}  // namespace urchin::mesh
