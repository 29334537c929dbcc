#pragma once

#include "gpu/mesh/bundles.hpp"

// Which bricks a level holds: those near its points, and those where the coarser level has the surface. The
// second kind carries the surface across holes, so it can be cut out of the finest level alone, with no
// crack.

namespace urchin::mesh {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// A node's right-hand side, and how hard the points hold it.
struct alignas(8) Equation {
  float source;
  float weight;
};

/// Finds a brick by its place, from the root down.
struct BrickFinder {
  std::array<const uint32_t*, most_levels> children{};  ///< By level: eight for each brick.
  int root = 0;

  [[nodiscard]] constexpr uint32_t find(int level, Index3 place) const {
    const Index3 top = place >> (root - level);
    if (top.x != 0 || top.y != 0 || top.z != 0) return beyond;
    uint32_t brick = 0;
    for (int above = root; above > level && exists(brick); --above)
      brick = children[static_cast<std::size_t>(above)][8 * brick + (place >> (above - 1 - level)).octant()];
    return brick;
  }
};

/// The node that is nearest to a position in cells.
URCHIN_PORTABLE inline Index3 nearest_node(Vec3 cells) {
  return {static_cast<int>(std::floor(cells.x + 0.5F)), static_cast<int>(std::floor(cells.y + 0.5F)),
          static_cast<int>(std::floor(cells.z + 0.5F))};
}

/// The nodes of a cell, and a bit for each that is behind the surface.
struct Cube {
  std::array<uint32_t, 8> nodes{};
  uint32_t inside = 0;

  /// With no bit set if a corner is missing.
  [[nodiscard]] static constexpr Cube at(uint32_t node, const Brick* bricks, const float* values) {
    Cube cube;
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const uint32_t own = bricks[node / brick_nodes].node_at(place_of(node) + corner_of(corner));
      if (!exists(own)) return {};
      cube.nodes[corner] = own;
      cube.inside |= (values[own] < 0 ? 1U : 0U) << corner;
    }
    return cube;
  }

  [[nodiscard]] constexpr bool is_cut() const { return inside != 0 && inside != 255; }
};

/// Asks for the finer bricks that hold the finer nodes from `low` to `low + 4`. Those are counted from the
/// coarse brick's first.
URCHIN_PORTABLE inline void ask_for_children(const Brick& brick, Index3 low, uint32_t* wanted) {
  for (uint32_t corner = 0; corner < 8; ++corner) {
    const Index3 child = (low >> 2) + corner_of(corner);
    const uint32_t parent = brick.neighbour(child >> 1);
    if (exists(parent) && gpu::load_shared(wanted[8 * parent + child.octant()]) == 0)
      gpu::store_shared(wanted[8 * parent + child.octant()], 1);
  }
}

struct AskAroundBundle {
  BrickFinder finder;
  const Brick* coarse_bricks;
  Vec3 origin;
  float over_cell;
  int level;
  uint32_t* wanted;

  URCHIN_PORTABLE void operator()(const Bundle& bundle, bool /*is_last*/) const {
    const Index3 node = nearest_node((bundle.centre - origin) * over_cell);
    const uint32_t parent = finder.find(level + 1, node >> 3);
    if (exists(parent))
      ask_for_children(coarse_bricks[parent], node + (node >> 3) * -8 + Index3{-2, -2, -2}, wanted);
  }
};

/// The cells of a level that the surface passes through.
struct CutCells {
  const Brick* bricks;
  const float* values;

  URCHIN_PORTABLE bool operator()(uint32_t node) const { return Cube::at(node, bricks, values).is_cut(); }
};

struct HeldByPoints {
  const Brick* bricks;
  const Equation* equations;
  const uint32_t* cells;

  URCHIN_PORTABLE bool operator()(uint32_t index) const {
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const uint32_t node =
          bricks[cells[index] / brick_nodes].node_at(place_of(cells[index]) + corner_of(corner));
      if (equations[node].weight > 0) return true;
    }
    return false;
  }
};

struct AskAroundCell {
  HeldByPoints held;
  bool follows_all;
  uint32_t* wanted;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    const uint32_t node = held.cells[index];
    if (follows_all || held(index))
      ask_for_children(held.bricks[node / brick_nodes], place_of(node) * 2 + Index3{-1, -1, -1}, wanted);
  }
};

struct MakeBrick {
  const Brick* coarse_bricks;
  const uint32_t* children;
  const uint32_t* slots;  ///< By brick: its place among `children`.

  URCHIN_PORTABLE Brick operator()(uint32_t index) const {
    const Brick& parent = coarse_bricks[slots[index] / 8];
    const Index3 corner = corner_of(slots[index]);
    Brick brick{parent.place * 2 + corner, slots[index] / 8, {}, 0};
    for (uint32_t step = 0; step < brick.around.size(); ++step) {
      const Index3 child = corner + step_of(step);
      const uint32_t holder = parent.neighbour(child >> 1);
      brick.around[step] = exists(holder) ? children[8 * holder + child.octant()] : holder;
    }
    return brick;
  }
};

/// A bit for each node that touches no absent brick. The others keep the coarser level's values, which is
/// what keeps the surface within the bricks.
struct FreeNodes {
  const Brick* bricks;

  URCHIN_PORTABLE uint64_t operator()(uint32_t index) const {
    // By axis, the nodes on a brick's low side; those on its high side are three strides further.
    const auto facing = [](int step, uint64_t low_side, unsigned stride) {
      return step == 0 ? ~uint64_t{0} : low_side << (step > 0 ? 3 * stride : 0);
    };
    uint64_t held = 0;
    for (uint32_t neighbour = 0; neighbour < 27; ++neighbour) {
      const Index3 step = step_of(neighbour);
      if (bricks[index].around[neighbour] == absent)
        held |= facing(step.x, 0x1111'1111'1111'1111, 1) & facing(step.y, 0x000F'000F'000F'000F, 4) &
                facing(step.z, 0xFFFF, 16);
    }
    return ~held;
  }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::mesh
