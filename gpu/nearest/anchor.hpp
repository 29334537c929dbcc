#pragma once

#include <cstdint>
#include <limits>

#include "gpu/nearest/searcher.hpp"

// From the middle of a shell all points are about equally far, and every box reaches nearer than they do, so
// boxes prune nothing. One such query, the anchor, is therefore measured against every point, and each node
// notes its nearest. That bounds the node closely for all queries around the anchor.

namespace urchin::nearest {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// For the nodes of one level, after those below.
template <class Real, std::uint32_t width>
struct NoteNearest {
  KdArrays<Real, width> tree;
  Position<Real, width> anchor;
  std::uint32_t level;
  Candidate<Real>* nearest;

  constexpr void operator()(std::uint32_t index) const {
    const std::size_t own = (std::size_t{1} << level) + index;
    if (level < tree.shape.depth) {
      nearest[own] = nearest[2 * own + (nearest[2 * own + 1].beats(nearest[2 * own]) ? 1 : 0)];
      return;
    }
    Candidate<Real> best{+far_away<Real>, 0};
    const std::uint32_t end = tree.shape.start(level, index + 1);
    for (std::uint32_t place = tree.shape.start(level, index); place < end; ++place) {
      const KdPoint<Real, width> point = tree.points[place];
      const Candidate<Real> candidate{squared_distance(point.position, anchor), point.row};
      if (candidate.beats(best)) best = candidate;
    }
    nearest[own] = best;
  }
};

/// By node: which of its points is nearest to the anchor.
template <class Real, std::uint32_t width>
gpu::Buffer<Candidate<Real>> nearest_in_nodes(gpu::Device& device, const KdArrays<Real, width>& tree,
                                              const Position<Real, width>& anchor) {
  gpu::Buffer<Candidate<Real>> nearest(device, std::size_t{2} * tree.shape.first_leaf());
  for (std::uint32_t level = tree.shape.depth + 1; level-- > 0;) {
    gpu::for_each_index(device, std::size_t{1} << level,
                        NoteNearest<Real, width>{tree, anchor, level, nearest.data()});
  }
  return nearest;
}

/// Says what no point in a node beats, by the anchor a or by the box, whichever says more.
/// For a point p and a query q,  |p - q|² = |p - a|² + (q - a) · ((q - p) + (a - p)).  The first term is at
/// least the node's nearest, and the second is linear in p, so it is least at a corner of the box.
template <class Real, std::uint32_t width>
struct AnchorBound {
  /// More than rounding can add to the bound and take from a point's distance, as a share of the terms'
  /// sizes.
  static constexpr Real rounding = (width + 5) * std::numeric_limits<Real>::epsilon();
  static constexpr Real underflow = std::numeric_limits<Real>::min();

  const KdNode<Real, width>* nodes;
  const Candidate<Real>* nearest;  ///< From `nearest_in_nodes`.
  Position<Real, width> anchor;

  [[nodiscard]] static constexpr Real size_of(Real value) { return value < 0 ? -value : value; }

  /// `node` is one of `nodes`, not a copy.
  [[nodiscard]] constexpr Candidate<Real> operator()(const KdNode<Real, width>& node,
                                                     const Position<Real, width>& query) const {
    const Candidate<Real> to_anchor = nearest[&node - nodes];
    Real least = to_anchor.squared_distance;
    Real sizes = least;
    bool is_at_anchor = true;
    for (std::uint32_t axis = 0; axis < width; ++axis) {
      const Real shift = query[axis] - anchor[axis];
      const Real corner = shift > 0 ? node.high[axis] : node.low[axis];
      least += shift * ((query[axis] - corner) + (anchor[axis] - corner));
      sizes += size_of(shift) * (size_of(query[axis] - corner) + size_of(anchor[axis] - corner));
      is_at_anchor = is_at_anchor && shift == 0;
    }
    if (is_at_anchor) return to_anchor;
    least -= rounding * sizes + underflow;
    const Candidate<Real> by_box = BoxBound<Real, width>()(node, query);
    // An infinite point in the node may have made `least` NaN, which loses here.
    return {least > by_box.squared_distance ? least : by_box.squared_distance, by_box.row};
  }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::nearest
