#include <utility>

#include "gpu/cloud/search/search.hpp"
#include "gpu/cloud/search/traversal.hpp"

namespace urchin::cloud {
namespace {

struct BoundChild {
  BoxArrays tree;

  constexpr Node operator()(std::uint32_t node, std::uint32_t child) const {
    if (!tree.is_leaf(node)) return tree.nodes[child];
    const Point point = tree.points[tree.point_of(child)];
    return {Box::around(point.position), point.row};
  }
};

}  // namespace

template <>
SpatialTree build_tree<gpu::this_backend>(Device& device, Buffer<Point> ordered, std::size_t rows) {
  SpatialTree tree{std::move(ordered), {}, rows};
  tree.nodes = {device, tree.arrays().entry_of(0)};
  sum_upward(device, tree.arrays(), tree.nodes.data(), BoundChild{tree.arrays()});
  return tree;
}

}  // namespace urchin::cloud
