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

/// How far a walk has come in a complete binary tree, whose root is node 1.
struct WalkPlace {
  std::uint32_t node;  ///< The next to be entered; 0 when the walk is over.
  /// The stack: bit i says that the sibling of the node's ancestor i levels up is still to be seen.
  std::uint32_t pending;

  [[nodiscard]] static constexpr WalkPlace at_home(std::uint32_t first_leaf, std::uint32_t home) {
    return {first_leaf + home, first_leaf - 1};
  }
};

/// Goes on with `walk_outward` from a place, until it is over or `must_pause()`, which is asked before each
/// leaf. Returns the place that it has reached.
template <class Node, class Searcher, class MustPause>
URCHIN_PORTABLE WalkPlace walk_on(const Node* nodes, std::uint32_t first_leaf, WalkPlace from,
                                  Searcher& searcher, MustPause must_pause) {
  std::uint32_t node = from.node;
  std::uint32_t pending = from.pending;
  const auto turn_back = [&] {
    do {
      if (pending == 0) return false;
      const std::uint32_t levels = lowest_bit(pending);
      node = (node >> levels) ^ 1U;
      pending = (pending >> levels) ^ 1U;
    } while (!searcher.wants(nodes[node]));
    return true;
  };
  // The threads of a warp wait for each other after the inner loop, and then all scan at once.
  for (bool goes_on = true; goes_on; goes_on = turn_back()) {
    while (goes_on && node < first_leaf) {
      const Node* children = nodes + 2 * std::size_t{node};
      const Descent descent = searcher.choose(children[0], children[1]);
      if (descent.left || descent.right) {
        const bool both = descent.left && descent.right;
        node = 2 * node + static_cast<std::uint32_t>(both ? descent.right_first : descent.right);
        pending = 2 * pending + (both ? 1 : 0);
      } else {
        goes_on = turn_back();
      }
    }
    if (!goes_on) break;
    if (must_pause()) return {node, pending};
    searcher.scan(node - first_leaf);
  }
  return {0, 0};
}

/// Scans the leaf `home`, then works outward through every other leaf that `searcher` wants, nearer subtrees
/// first. A searcher has
///   bool wants(const Node&),  Descent choose(const Node& left, const Node& right),  void scan(leaf).
template <class Node, class Searcher>
URCHIN_PORTABLE void walk_outward(const Node* nodes, std::uint32_t first_leaf, std::uint32_t home,
                                  Searcher& searcher) {
  walk_on(nodes, first_leaf, WalkPlace::at_home(first_leaf, home), searcher, [] { return false; });
}

/// The same for a query that has no leaf of its own.
template <class Node, class Searcher>
URCHIN_PORTABLE void walk_from_root(const Node* nodes, std::uint32_t first_leaf, Searcher& searcher) {
  walk_on(nodes, first_leaf, {1, 0}, searcher, [] { return false; });
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::gpu
