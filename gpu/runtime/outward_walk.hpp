#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/runtime/portable.hpp"

namespace urchin::gpu {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// Which children of a node to enter.
struct Descent {
  bool left;
  bool right;
  bool right_first;  ///< Matters when both are.
};

/// In a complete binary tree whose root is node 1: scans the leaf `home`, then works outward through
/// every other leaf that `searcher` wants, nearer subtrees first. A searcher has
///   bool wants(const Node&),  Descent choose(const Node& left, const Node& right),  void scan(leaf).
template <class Node, class Searcher>
URCHIN_PORTABLE void walk_outward(const Node* nodes, std::uint32_t first_leaf, std::uint32_t home,
                                  Searcher& searcher) {
  std::uint32_t node = first_leaf + home;
  // The stack: bit i says that the sibling of the node's ancestor i levels up is still to be seen.
  std::uint32_t pending = first_leaf - 1;
  while (true) {
    if (node < first_leaf) {
      const Node* children = nodes + 2 * std::size_t{node};
      const Descent descent = searcher.choose(children[0], children[1]);
      if (descent.left || descent.right) {
        const bool both = descent.left && descent.right;
        node = 2 * node + static_cast<std::uint32_t>(both ? descent.right_first : descent.right);
        pending = 2 * pending + (both ? 1 : 0);
        continue;
      }
    } else {
      searcher.scan(node - first_leaf);
    }
    do {
      if (pending == 0) return;
      const std::uint32_t levels = lowest_bit(pending);
      node = (node >> levels) ^ 1U;
      pending = (pending >> levels) ^ 1U;
    } while (!searcher.wants(nodes[node]));
  }
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::gpu
