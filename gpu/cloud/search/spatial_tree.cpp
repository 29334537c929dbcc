#include <bit>
#include <utility>

#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

constexpr Node joined(const Node& a, const Node& b) {
  return {a.box | b.box, std::min(a.first_row, b.first_row)};
}

Buffer<Node> bound_nodes(Device& device, const Buffer<Point>& ordered) {
  const Point* points = ordered.data();
  const auto count = static_cast<uint32_t>(ordered.size());
  const uint32_t leaves = std::bit_ceil((count + leaf_size - 1) / leaf_size);
  Buffer<Node> buffer(device, std::size_t{2} * leaves);
  Node* nodes = buffer.data();

  gpu::for_each_index(device, leaves, [=] URCHIN_PORTABLE(uint32_t leaf) {
    Node node;
    const uint32_t end = std::min((leaf + 1) * leaf_size, count);
    for (uint32_t slot = leaf * leaf_size; slot < end; ++slot) {
      const Point point = points[slot];
      node = joined(node, {Box::around(point.position), point.row});
    }
    nodes[leaves + leaf] = node;
    if (leaf == 0) nodes[0] = {};  // unused, but copied with the rest
  });
  for (uint32_t width = leaves / 2; width > 0; width /= 2) {
    gpu::for_each_index(device, width, [=] URCHIN_PORTABLE(uint32_t index) {
      const std::size_t parent = width + index;
      nodes[parent] = joined(nodes[2 * parent], nodes[2 * parent + 1]);
    });
  }
  return buffer;
}

}  // namespace

template <>
SpatialTree build_tree<gpu::this_backend>(Device& device, Buffer<Point> ordered, std::size_t rows) {
  Buffer<Node> nodes = bound_nodes(device, ordered);
  return {std::move(ordered), std::move(nodes), rows};
}

}  // namespace urchin::cloud
