#pragma once

#include <cstdint>

#include "gpu/cloud/search/implicit_tree.hpp"
#include "gpu/runtime/portable.hpp"

// Building and traversing an ImplicitTree, whatever its nodes store. Searches for nearest neighbours start at
// a leaf instead, with `gpu::walk_outward`.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

#ifdef __CUDACC__
/// A block joins a subtree, from its part of the level of `width` nodes up to its root.
template <class Join>
__global__ void join_subtrees(std::uint32_t width, Join join) {
  for (std::uint32_t own = blockDim.x; own > 0; own /= 2, width /= 2) {
    if (threadIdx.x < own) join(width + blockIdx.x * own + threadIdx.x);
    __syncthreads();
  }
}
#endif

/// Calls `join(node)` for every node, after its children.
template <std::uint32_t leaf_points, class Join>
void join_upward(gpu::Device& device, const ImplicitTree<leaf_points>& tree, Join join) {
  // On a card, narrower levels take less time than their launches would.
  constexpr std::uint32_t widest_shared = gpu::this_backend == gpu::Backend::cuda ? 1U << 17U : 0;
  std::uint32_t width = tree.first_leaf;
  for (; width > widest_shared; width /= 2)
    thrust::for_each_n(gpu::on(device), gpu::Counter(width), width, join);
#ifdef __CUDACC__
  while (width > 0) {
    const std::uint32_t threads = std::min(width, 256U);
    join_subtrees<<<width / threads, threads, 0, gpu::stream_of(device)>>>(width, join);
    gpu::check(cudaGetLastError(), "building a tree");
    width /= 2 * threads;
  }
#endif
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

/// The root of the next subtree, or 1 after the last. It follows from a node's bits, so no walk needs a
/// stack.
URCHIN_PORTABLE inline std::uint32_t node_after(std::uint32_t node) {
  return (node + 1) >> gpu::lowest_bit(node + 1);
}

/// Calls `take(entry)`, in curve order, for the nodes that `judge(node)` takes and for the points of the
/// leaves that it opens.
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
    node = node_after(node);
    if (node == 1) return;
  }
}

/// The same, for threads that ask about nearly the same place. A warp then visits each node that any of them
/// needs, which spares it their separate loads and branches.
template <std::uint32_t leaf_points, class Judge, class Take>
URCHIN_PORTABLE void walk_together(const ImplicitTree<leaf_points>& tree, const Judge& judge,
                                   const Take& take) {
#ifdef __CUDA_ARCH__
  const std::uint32_t company = __activemask();
  std::uint32_t waiting_for = 0;  // the node after a subtree that only other threads have opened
  std::uint32_t node = 1;
  while (true) {
    const Visit visit = waiting_for == 0 ? judge(node) : Visit::skip;
    if (visit == Visit::take) take(node);
    if (!tree.is_leaf(node) && __any_sync(company, visit == Visit::open ? 1 : 0) != 0) {
      if (waiting_for == 0 && visit != Visit::open) waiting_for = node_after(node);
      node *= 2;
      continue;
    }
    if (visit == Visit::open) {
      const IndexRange points = tree.children(node);
      for (std::uint32_t entry = points.first; entry < points.end; ++entry) take(entry);
    }
    __syncwarp(company);
    node = node_after(node);
    if (node == 1) return;
    if (node == waiting_for) waiting_for = 0;
  }
#else
  walk_depth_first(tree, judge, take);
#endif
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
