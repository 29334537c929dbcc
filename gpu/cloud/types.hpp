#pragma once

#include <cstddef>
#include <cstdint>

#include "core/geometry.hpp"
#include "gpu/buffer.hpp"

// On the device, points lie in the spatial tree's order. A point's place in that order is its
// slot; its place in the input is its row.

namespace urchin::cloud {

inline constexpr std::uint32_t no_component = 0xFFFFFFFF;

struct alignas(16) Point {
  Vec3 position;
  std::uint32_t row;

  friend constexpr bool operator==(const Point&, const Point&) = default;
};

/// A row that has no slot of its own, because it lies where the point in `slot` does.
struct alignas(8) Duplicate {
  std::uint32_t row;
  std::uint32_t slot;
};

using Twin = Duplicate;  ///< Its name in release 0.1.

/// The plane that fits a point and its neighbours; all zero where there is no such plane.
struct alignas(16) Plane {
  Vec3 normal;
  float curvature;  ///< The smallest eigenvalue's share of the three: 0 when flat, 1/3 at most.

  [[nodiscard]] constexpr bool defined() const { return normal != Vec3{0, 0, 0}; }
  friend constexpr bool operator==(const Plane&, const Plane&) = default;
};

/// Joins two slots.
struct alignas(8) Edge {
  std::uint32_t from;
  std::uint32_t to;

  friend constexpr bool operator==(Edge, Edge) = default;
};

/// Where a table of k entries a slot keeps each. Tiles of 32 slots lie rank by rank, so that a
/// warp reads whole lines and a CPU core stays within a few kilobytes.
struct TiledLayout {
  static constexpr std::uint32_t tile = 32;
  std::uint32_t k = 0;

  [[nodiscard]] constexpr std::size_t at(std::uint32_t slot, std::uint32_t rank) const {
    return (std::size_t{slot / tile} * k + rank) * tile + slot % tile;
  }
  [[nodiscard]] constexpr std::size_t size_for(std::size_t slots) const {
    return (slots + tile - 1) / tile * tile * k;
  }
};

/// Each point's k nearest others, nearest first and equals by row.
struct Neighbours {
  TiledLayout layout;                ///< Its k is less than was asked for in a cloud too small for that.
  gpu::Buffer<std::uint32_t> table;  ///< Slots, indexed through `layout`.
  gpu::Buffer<float> squared_reach;  ///< By slot: the squared distance to the farthest of them.
};

struct Grouping {
  gpu::Buffer<std::uint32_t> components;  ///< By slot: from 0, or `no_component`.
  std::size_t component_count = 0;
};

/// The minimum spanning forest of the neighbour graph between points that have a plane.
struct Forest : Grouping {
  gpu::Buffer<Edge> edges;
};

}  // namespace urchin::cloud
