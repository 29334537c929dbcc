#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include <cuda/std/bit>
#include <thrust/sort.h>

#include "gpu/runtime/portable.hpp"

// The order of a k-d tree's points: each node is halved at the median of its widest axis.

namespace urchin::nearest {
inline namespace URCHIN_BACKEND_NAMESPACE {

template <class Real>
inline constexpr Real far_away = std::numeric_limits<Real>::infinity();

/// A complete binary tree. The root is node 1, and the children of node n are 2n and 2n + 1. The nodes of a
/// level divide the points evenly, and a leaf has 8 to 16.
struct Shape {
  std::uint32_t count;
  std::uint32_t depth = static_cast<std::uint32_t>(std::bit_width((count - 1) / 16));

  [[nodiscard]] constexpr std::uint32_t first_leaf() const { return 1U << depth; }
  /// The first point of the `index`th node of a level.
  [[nodiscard]] constexpr std::uint32_t start(std::uint32_t level, std::uint32_t index) const {
    return static_cast<std::uint32_t>(std::uint64_t{count} * index >> level);
  }
  [[nodiscard]] constexpr std::uint32_t index_at(std::uint32_t level, std::uint32_t point) const {
    return static_cast<std::uint32_t>((((std::uint64_t{point} + 1) << level) - 1) / count);
  }
};

/// Only the speed of a search depends on these; its result depends on the nodes' boxes.
template <class Real>
struct Cut {
  Real value;
  std::uint32_t axis;
};

template <class Real>
struct Level {
  const Real* points;
  std::uint32_t dimensions;
  Shape shape;
  std::uint32_t level;
  std::uint32_t* order;  ///< Rows.
  Cut<Real>* cuts;       ///< By index within the level.

  [[nodiscard]] constexpr Real at(std::uint32_t point, std::uint32_t axis) const {
    return points[std::size_t{order[point]} * dimensions + axis];
  }

  /// Judges by a sample, and leaves one of its values in the cut.
  constexpr void choose_axis(std::uint32_t index) const {
    const std::uint32_t first = shape.start(level, index);
    const std::uint32_t size = shape.start(level, index + 1) - first;
    const std::uint32_t stride = size / (size > 256 ? 32 : 8) + 1;
    Real widest = -1;
    for (std::uint32_t axis = 0; axis < dimensions; ++axis) {
      Real low = +far_away<Real>;
      Real high = -far_away<Real>;
      Real typical = 0;
      for (std::uint32_t offset = 0; offset < size; offset += stride) {
        const Real value = at(first + offset, axis);
        if (value == far_away<Real>) continue;
        low = std::min(low, value);
        high = std::max(high, value);
        if (2 * offset <= size) typical = value;
      }
      if (axis > 0 && high - low <= widest) continue;
      widest = high - low;
      cuts[index] = {typical, axis};
    }
  }

  /// Orders as the point's coordinate does. A float is enough for its offset from a neighbour.
  [[nodiscard]] URCHIN_PORTABLE std::uint32_t key_of(std::uint32_t point, const Cut<Real>& cut) const {
    const auto bits = cuda::std::bit_cast<std::uint32_t>(static_cast<float>(at(point, cut.axis) - cut.value));
    return bits >> 31U != 0 ? ~bits : bits | 1U << 31U;
  }

  [[nodiscard]] URCHIN_PORTABLE std::uint64_t ranked_row(std::uint32_t point, const Cut<Real>& cut) const {
    return std::uint64_t{key_of(point, cut)} << 32U | order[point];
  }

  /// That of the parent, whose level lies just before this one.
  constexpr void keep_axis(std::uint32_t index) const { cuts[index] = (cuts - (1U << level) / 2)[index / 2]; }

  constexpr void note_median(std::uint32_t index) const {
    cuts[index].value = at(shape.start(level + 1, 2 * index + 1), cuts[index].axis);
  }
};

#ifdef __CUDACC__
/// Sorts all the nodes of a level at once. A key has the node, and as much of the coordinate as fits below.
template <class Real>
void sort_nodes(gpu::Device& device, Level<Real> nodes) {
  auto keys =
      gpu::tabulate<std::uint32_t>(device, nodes.shape.count, [=] URCHIN_PORTABLE(std::uint32_t point) {
        const std::uint32_t index = nodes.shape.index_at(nodes.level, point);
        return static_cast<std::uint32_t>(
            (std::uint64_t{index} << 32U | nodes.key_of(point, nodes.cuts[index])) >> nodes.level);
      });
  thrust::stable_sort_by_key(gpu::on(device), keys.data(), keys.end(), nodes.order);
}

/// In a small node, each point counts those that come before it.
template <class Real>
void rank_in_nodes(gpu::Device& device, Level<Real> nodes) {
  const Shape shape = nodes.shape;
  const auto key_buffer =
      gpu::tabulate<std::uint64_t>(device, shape.count, [=] URCHIN_PORTABLE(std::uint32_t point) {
        return nodes.ranked_row(point, nodes.cuts[shape.index_at(nodes.level, point)]);
      });
  const std::uint64_t* keys = key_buffer.data();
  gpu::for_each_index(device, shape.count, [=] URCHIN_PORTABLE(std::uint32_t point) {
    const std::uint32_t index = shape.index_at(nodes.level, point);
    const std::uint32_t first = shape.start(nodes.level, index);
    const std::uint32_t end = shape.start(nodes.level, index + 1);
    const std::uint64_t own = keys[point];
    std::uint32_t place = first;
    for (std::uint32_t other = first; other < end; ++other) place += keys[other] < own ? 1 : 0;
    nodes.order[place] = static_cast<std::uint32_t>(own);
  });
}
#else
/// A core selects the median of one node at a time.
template <class Real>
void select_in_nodes(gpu::Device& device, Level<Real> nodes) {
  gpu::Buffer<std::uint64_t> key_buffer(device, nodes.shape.count);
  std::uint64_t* keys = key_buffer.data();
  gpu::for_each_index(device, std::size_t{1} << nodes.level, [=](std::uint32_t index) {
    const std::uint32_t first = nodes.shape.start(nodes.level, index);
    const std::uint32_t end = nodes.shape.start(nodes.level, index + 1);
    for (std::uint32_t point = first; point < end; ++point)
      keys[point] = nodes.ranked_row(point, nodes.cuts[index]);
    std::nth_element(keys + first, keys + nodes.shape.start(nodes.level + 1, 2 * index + 1), keys + end);
    for (std::uint32_t point = first; point < end; ++point)
      nodes.order[point] = static_cast<std::uint32_t>(keys[point]);
  });
}
#endif

template <class Real>
void halve(gpu::Device& device, Level<Real> nodes) {
  const std::size_t count = std::size_t{1} << nodes.level;
  const std::uint32_t size = nodes.shape.start(nodes.level, 1);
  // One sort serves three levels while nodes are large: few axes are soon evened out again.
  const bool is_sorted =
      gpu::this_backend == gpu::Backend::cuda && nodes.dimensions <= 3 && size > 2048 && nodes.level % 3 != 0;
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(std::uint32_t index) {
    is_sorted ? nodes.keep_axis(index) : nodes.choose_axis(index);
  });
#ifdef __CUDACC__
  if (!is_sorted) size > 200 ? sort_nodes(device, nodes) : rank_in_nodes(device, nodes);
#else
  select_in_nodes(device, nodes);
#endif
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(std::uint32_t index) { nodes.note_median(index); });
}

/// Returns the rows in the tree's order, and fills in `cuts` by node.
template <class Real>
gpu::Buffer<std::uint32_t> order_by_halving(const gpu::Buffer<Real>& points, std::uint32_t dimensions,
                                            Shape shape, gpu::Buffer<Cut<Real>>& cuts,
                                            const Progress& progress) {
  gpu::Device& device = *points.device();
  auto order = gpu::tabulate<std::uint32_t>(device, shape.count, cuda::std::identity());
  for (std::uint32_t level = 0; level < shape.depth; ++level) {
    progress.advance(level, shape.depth);
    halve(device,
          Level<Real>{points.data(), dimensions, shape, level, order.data(), cuts.data() + (1U << level)});
    device.synchronize();  // or queued levels could not be cancelled
  }
  return order;
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::nearest
