#pragma once

#include <cstdint>

#include "gpu/cloud/search/implicit_tree.hpp"
#include "gpu/runtime/portable.hpp"

// Building and traversing an ImplicitTree, whatever its nodes store. Searches for nearest neighbours start at
// a leaf instead, with `gpu::walk_outward`.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// Calls `join(node)` for every node, after its children: one launch for each level.
template <std::uint32_t leaf_points, class Join>
void join_upward(gpu::Device& device, const ImplicitTree<leaf_points>& tree, Join join) {
  for (std::uint32_t width = tree.first_leaf; width > 0; width /= 2)
    thrust::for_each_n(gpu::on(device), gpu::Counter(width), width, join);
}

template <std::uint32_t leaf_points, class T, class Term>
struct SumChildren {
  ImplicitTree<leaf_points> tree;
  T* sums;
  Term term;

  URCHIN_PORTABLE void operator()(std::uint32_t node) const {
    const IndexRange children = tree.children(node);
    T sum{};
    for (std::uint32_t child = children.first; child < children.end; ++child) sum = sum + term(node, child);
    sums[node] = sum;
    if (node == 1) sums[0] = T{};  // unused, but copied with the rest
  }
};

/// Sets `sums[node]` to the sum of `term(node, child)` over its children, in order. `term` may read the
/// children's sums.
template <std::uint32_t leaf_points, class T, class Term>
void sum_upward(gpu::Device& device, const ImplicitTree<leaf_points>& tree, T* sums, Term term) {
  join_upward(device, tree, SumChildren<leaf_points, T, Term>{tree, sums, term});
}

/// What a traversal does at a node: prune it, take it in place of its points, or descend.
enum class Visit : std::uint8_t { skip, take, open };

/// Calls `take(entry)`, in curve order, for the nodes that `judge(node)` takes and for the points of the
/// leaves that it opens. It needs no stack: the next subtree follows from the bits of a node's number.
template <std::uint32_t leaf_points, class Judge, class Take>
URCHIN_PORTABLE void walk_depth_first(const ImplicitTree<leaf_points>& tree, const Judge& judge,
                                      const Take& take) {
  std::uint32_t node = 1;
  while (true) {
    const Visit visit = judge(node);
    if (visit == Visit::open && !tree.is_leaf(node)) {
      node *= 2;
      continue;
    }
    if (visit == Visit::take) take(node);
    if (visit == Visit::open) {
      const IndexRange points = tree.children(node);
      for (std::uint32_t entry = points.first; entry < points.end; ++entry) take(entry);
    }
    node = (node + 1) >> gpu::lowest_bit(node + 1);
    if (node == 1) return;
  }
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
