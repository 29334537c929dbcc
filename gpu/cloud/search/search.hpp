#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/progress.hpp"
#include "gpu/cloud/search/implicit_tree.hpp"
#include "gpu/cloud/types.hpp"

// From positions to their tree and their neighbours. Each step is defined for both back ends by one portable
// source.

namespace urchin::cloud {

using gpu::Backend;
using gpu::Buffer;
using gpu::Device;

inline constexpr std::uint32_t leaf_size = 32;
inline constexpr std::uint32_t no_row = 0xFFFFFFFF;

/// The bounds of the points below a node of a SpatialTree.
struct alignas(32) Node {
  Box box;
  /// The lowest row inside. Among many points at one distance, this is what prunes the search.
  std::uint32_t first_row = no_row;
  std::uint32_t padding = 0;  ///< Named, so that wide loads read nothing unwritten.

  /// The bounds of both.
  constexpr Node operator+(const Node& other) const {
    return {box | other.box, std::min(first_row, other.first_row)};
  }
};

/// What kernels read of a SpatialTree.
struct BoxArrays : ImplicitTree<leaf_size> {
  const Point* points;
  const Node* nodes;
};

/// Points in curve order, and a bounding box for each node of the implicit tree over them.
struct SpatialTree {
  Buffer<Point> points;
  Buffer<Node> nodes;
  std::size_t rows = 0;  ///< In the input, where some may have had no position.

  [[nodiscard]] BoxArrays arrays() const {
    return {BoxArrays::over(points.size()), points.data(), nodes.data()};
  }
};

enum class Search : std::uint8_t {
  portable,  ///< A thread walks the tree for each point.
  tuned      ///< The fastest way on the back end, with the same result.
};

/// The finite positions along a Hilbert curve, coincident ones by row.
template <Backend B>
Buffer<Point> order_along_curve(Device& device, const Buffer<Vec3>& positions, const Progress& progress);

/// Leaves one of each run of coincident points, and those of `kept_rows`.
template <Backend B>
Buffer<Duplicate> remove_duplicates(Device& device, Buffer<Point>& points,
                                    std::vector<std::uint32_t> kept_rows);

template <Backend B>
std::size_t count_defined_duplicates(Device& device, const Buffer<Duplicate>& duplicates,
                                     const Buffer<Plane>& planes);

/// Over points in curve order, from an input of so many `rows`.
template <Backend B>
SpatialTree build_tree(Device& device, Buffer<Point> ordered, std::size_t rows);

template <Backend B>
Neighbours find_neighbours(Device& device, const SpatialTree& tree, std::uint32_t k, Search search,
                           const Progress& progress);

}  // namespace urchin::cloud
