#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/progress.hpp"
#include "gpu/buffer.hpp"

// Points and queries are rows of 1 to 16 numbers, one after the other. A row of infinities is passed over;
// the squared distances between the others must be finite.

namespace urchin::nearest {

/// For each query in turn, its k nearest rows: nearest first, and equals by row. Where there are not so
/// many, the distance is infinite.
template <class Real>
struct Found {
  gpu::Buffer<std::uint32_t> rows;
  gpu::Buffer<Real> squared_distances;
  /// The search scanned no more leaves than this, for all queries together.
  std::size_t most_leaves_scanned = 0;
};

/// Built once, on the device that holds the points, and searched any number of times. It is exact: the
/// result is that of comparing every pair, with the squares added in the order of the axes.
template <class Real>
class KdTree {
 public:
  KdTree() = default;
  KdTree(const KdTree&) = delete;
  KdTree& operator=(const KdTree&) = delete;
  virtual ~KdTree() = default;

  /// The `queries` are on the same device.
  [[nodiscard]] virtual Found<Real> search(const gpu::Buffer<Real>& queries, std::uint32_t k,
                                           const Progress& progress) const = 0;
};

template <gpu::Backend B, class Real>
std::unique_ptr<KdTree<Real>> build_kd_tree_on(const gpu::Buffer<Real>& points, std::uint32_t dimensions,
                                               const Progress& progress);

/// There must be a point. The tree keeps its own copy of them.
template <class Real>
[[nodiscard]] std::unique_ptr<KdTree<Real>> build_kd_tree(const gpu::Buffer<Real>& points,
                                                          std::uint32_t dimensions,
                                                          const Progress& progress) {
  return gpu::dispatch(*points.device(), [&]<gpu::Backend B> {
    return build_kd_tree_on<B, Real>(points, dimensions, progress);
  });
}

/// A tree pads its points with zeros to this many numbers.
[[nodiscard]] constexpr std::uint32_t padded_width(std::size_t dimensions) {
  if (dimensions <= 3) return 3;
  return dimensions <= 8 ? 8 : 16;
}

/// The most device memory for each point while a tree is built, and for each query of a search. Both
/// include the input. There may be a node for every four points.
template <class Real>
[[nodiscard]] constexpr std::size_t bytes_per_point(std::size_t dimensions) {
  return (dimensions + 3 * (padded_width(dimensions) + 1) / 2 + 1) * sizeof(Real) + 32;
}
template <class Real>
[[nodiscard]] constexpr std::size_t bytes_per_query(std::size_t dimensions, std::size_t k) {
  return dimensions * sizeof(Real) + 2 * k * (sizeof(Real) + sizeof(std::uint32_t)) + 28;
}

}  // namespace urchin::nearest
