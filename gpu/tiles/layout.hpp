#pragma once

#include <cstdint>
#include <span>

#include "core/cloud/local_positions.hpp"
#include "core/vec3d.hpp"

namespace urchin::tiles {

[[nodiscard]] constexpr double along(Vec3d position, std::uint32_t axis) {
  if (axis == 0) return position.x;
  return axis == 1 ? position.y : position.z;
}

/// A node of a k-d tree. The first is the root.
struct Cell {
  double split = 0;  ///< What is below this goes to `lower`.
  std::uint32_t axis = 0;
  std::uint32_t lower = 0;  ///< Zero in a leaf.
  std::uint32_t upper = 0;  ///< In a leaf, its number.
  float halo = 0;           ///< In a leaf of `Layout::halos`, the width there in the frame's units.
};

/// How space is divided into tiles, and how far each tile sees into the others.
struct Layout {
  cloud::LocalFrame frame{};
  RawVector<Cell> cells{};
  RawVector<Vec3d> origins{};  ///< By tile, for its local positions. Those have the frame's unit.
  RawVector<Cell> halos{};     ///< Far finer cells, since a halo follows the density of the points.
  double overlap = 0;          ///< The number of tiles that see a point, on average.

  [[nodiscard]] std::size_t tiles() const { return origins.size(); }
  [[nodiscard]] std::uint32_t tile_of(Vec3d position) const;
  [[nodiscard]] double halo_at(Vec3d position) const;

  /// Calls `visit(tile, gap)` for each tile within `reach`. The gap is negative for the one that holds it.
  template <class Visitor>
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
  void visit_near(Vec3d position, double reach, const Visitor& visit, std::uint32_t node = 0,
                  double gap = -1) const {
    while (cells[node].lower != 0) {
      const Cell& cell = cells[node];
      const double offset = along(position, cell.axis) - cell.split;
      if (std::abs(offset) < reach)
        visit_near(position, reach, visit, offset < 0 ? cell.upper : cell.lower,
                   std::max(gap, std::abs(offset)));
      node = offset < 0 ? cell.lower : cell.upper;
    }
    visit(cells[node].upper, gap);
  }
};

/// A point of an even sample, with the width of halo that its surroundings need.
struct Probe {
  Vec3d position;
  double halo;
};

/// Tiles that each see at most `capacity` of the probes, where cutting can bring that about.
[[nodiscard]] Layout lay_out(RawVector<Probe> probes, const cloud::LocalFrame& frame, double capacity);

/// The frame that a cloud of these finite positions would have.
[[nodiscard]] cloud::LocalFrame frame_of(std::span<const Vec3d> positions);

/// NaN for what is absurdly far from the origin.
[[nodiscard]] RawVector<Vec3> local_positions(std::span<const Vec3d> positions,
                                              const cloud::LocalFrame& frame);

}  // namespace urchin::tiles
