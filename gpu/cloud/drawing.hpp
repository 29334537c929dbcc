#pragma once

#include <cstddef>

#include "gpu/cloud/normals.hpp"

// What a view needs beyond a result's own arrays, made on the result's device.

namespace urchin::cloud {

/// Some or all of a graph's edges.
struct EdgeSample {
  gpu::Buffer<Edge> edges;
  std::size_t stride = 1;  ///< One in this many is here.
};

/// The links from every `stride`th point to its neighbours: about `most` links at most.
[[nodiscard]] EdgeSample sample_links(const NormalsResult& result, std::size_t most);

/// Every `stride`th edge of the forest; none when there is no forest.
[[nodiscard]] EdgeSample sample_forest(const NormalsResult& result, std::size_t most);

[[nodiscard]] EdgeSample sample_doubts(const NormalsResult& result, std::size_t most);

/// The geometric mean of the distance from a point to its farthest neighbour, where that is not zero.
[[nodiscard]] float typical_reach(const NormalsResult& result);

/// The smallest stride that leaves at most `most` of `count`.
[[nodiscard]] constexpr std::size_t stride_for(std::size_t count, std::size_t most) {
  return count <= most ? 1 : (count + most - 1) / most;
}

}  // namespace urchin::cloud
