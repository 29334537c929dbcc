#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/cloud/point_cloud.hpp"
#include "core/progress.hpp"

namespace urchin::cloud {

/// The octree of a Cloud Optimized Point Cloud. Each node holds an even sample of the points within it that
/// no node above it holds, so a viewer can stop at any depth.
struct CopcOctree {
  struct Node {
    std::array<std::int32_t, 4> key;  ///< The depth, and the cell's x, y and z at that depth.
    std::size_t first;                ///< Within `rows`.
    std::size_t count;
  };

  std::array<double, 3> centre{};
  double half_size = 0;
  double spacing = 0;  ///< Between the points of the root.
  std::vector<std::uint32_t> rows{};
  std::vector<Node> nodes{};  ///< Coarsest first.
};

/// Over `rows`, which are all those with a finite position. `margin` is how far rounding may yet move a
/// point.
[[nodiscard]] CopcOctree copc_octree_of(const PointCloud& cloud, std::span<const std::uint32_t> rows,
                                        double margin, const Progress& progress);

}  // namespace urchin::cloud
