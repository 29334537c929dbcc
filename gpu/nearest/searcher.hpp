#pragma once

#include <array>
#include <cstdint>

#include "gpu/nearest/halving.hpp"
#include "gpu/runtime/outward_walk.hpp"

// One query's walk through a k-d tree.

namespace urchin::nearest {
inline namespace URCHIN_BACKEND_NAMESPACE {

template <class Real, std::uint32_t width>
using Position = std::array<Real, width>;

template <class Real, std::uint32_t width>
struct alignas(width == 3 ? 16 : sizeof(Real)) KdPoint {
  Position<Real, width> position;
  std::uint32_t row;
};

template <class Real, std::uint32_t width>
struct alignas(width == 3 ? 16 : sizeof(Real)) KdNode {
  Position<Real, width> low;
  Position<Real, width> high;
  /// The lowest row inside. Among many points at one distance, this is what prunes the search.
  std::uint32_t first_row;

  constexpr void take_in(const KdNode& other) {
    for (std::uint32_t axis = 0; axis < width; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
    first_row = std::min(first_row, other.first_row);
  }
};

template <class Real, std::uint32_t width>
constexpr Position<Real, width> padded(const Real* rows, std::uint32_t dimensions, std::uint32_t row) {
  Position<Real, width> position{};
  for (std::uint32_t axis = 0; axis < width; ++axis) {
    if (axis < dimensions) position[axis] = rows[std::size_t{row} * dimensions + axis];
  }
  return position;
}

template <class Real, std::size_t width>
constexpr Real squared_distance(const std::array<Real, width>& point, const std::array<Real, width>& query) {
  Real sum = 0;
  for (std::uint32_t axis = 0; axis < width; ++axis) {
    const Real step = point[axis] - query[axis];
    sum += step * step;
  }
  return sum;
}

template <class Real>
struct Candidate {
  Real squared_distance;
  std::uint32_t row;

  [[nodiscard]] constexpr bool beats(const Candidate& other) const {
    // Most lose, and so at the first comparison.
    return squared_distance <= other.squared_distance &&
           (squared_distance < other.squared_distance || row < other.row);
  }
};

/// The best k so far, as a binary heap with the worst at its top. That one is kept at hand, and the others
/// in arrays that interleave the queries of a warp.
template <class Real>
class Shortlist {
 public:
  static constexpr std::uint32_t stride = gpu::this_backend == gpu::Backend::cuda ? 32 : 1;

  /// For so many queries.
  [[nodiscard]] static constexpr std::size_t entries(std::size_t queries, std::uint32_t k) {
    return (queries + stride - 1) / stride * stride * (k - 1);
  }

  /// The list that is in the arrays already, and had that `worst`.
  constexpr Shortlist(Real* distances, std::uint32_t* rows, std::uint32_t query, std::uint32_t k,
                      Candidate<Real> worst)
      : distances_(distances + offset_of(query, k)),
        rows_(rows + offset_of(query, k)),
        size_(k),
        worst_(worst) {}

  /// An empty list.
  constexpr Shortlist(Real* distances, std::uint32_t* rows, std::uint32_t query, std::uint32_t k)
      : distances_(distances + offset_of(query, k)), rows_(rows + offset_of(query, k)), size_(k) {
    for (std::uint32_t index = 1; index < k; ++index) put(index, worst_);
  }

  [[nodiscard]] constexpr const Candidate<Real>& worst() const { return worst_; }

  /// Takes the place of the worst.
  constexpr void insert(Candidate<Real> candidate) {
    std::uint32_t hole = 0;
    for (std::uint32_t child = 1; child < size_; child = 2 * hole + 1) {
      Candidate<Real> larger = get(child);
      const Candidate<Real> right = get(std::min(child + 1, size_ - 1));
      if (larger.beats(right)) {
        larger = right;
        ++child;
      }
      if (!candidate.beats(larger)) break;
      put(hole, larger);
      hole = child;
    }
    put(hole, candidate);
  }

  constexpr void drop_worst() {
    if (--size_ > 0) insert(get(size_));
  }

 private:
  [[nodiscard]] static constexpr std::size_t offset_of(std::uint32_t query, std::uint32_t k) {
    return k == 1 ? 0 : entries(query - query % stride, k) + query % stride;
  }
  [[nodiscard]] constexpr Candidate<Real> get(std::size_t index) const {
    return {distances_[(index - 1) * stride], rows_[(index - 1) * stride]};
  }
  constexpr void put(std::size_t index, Candidate<Real> candidate) {
    if (index == 0) {
      worst_ = candidate;
      return;
    }
    distances_[(index - 1) * stride] = candidate.squared_distance;
    rows_[(index - 1) * stride] = candidate.row;
  }

  Real* distances_;
  std::uint32_t* rows_;
  std::uint32_t size_;
  Candidate<Real> worst_{+far_away<Real>, 0};  // which no infinite point beats
};

/// A finished tree, as kernels read it.
template <class Real, std::uint32_t width>
struct KdArrays {
  const KdPoint<Real, width>* points;
  const KdNode<Real, width>* nodes;
  Shape shape;
};

/// Says what no point in a node beats, by the node's box. That holds after rounding too, because it is the
/// points' own formula.
template <class Real, std::uint32_t width>
struct BoxBound {
  [[nodiscard]] constexpr Candidate<Real> operator()(const KdNode<Real, width> node,
                                                     const Position<Real, width>& query) const {
    Real sum = 0;
    for (std::uint32_t axis = 0; axis < width; ++axis) {
      const Real step = std::max(node.low[axis], std::min(query[axis], node.high[axis])) - query[axis];
      sum += step * step;
    }
    return {sum, node.first_row};
  }
};

template <class Real, std::uint32_t width, class Bound>
struct KdSearcher {
  const KdPoint<Real, width>* points;
  Shape shape;
  Position<Real, width> query;
  Shortlist<Real> best;
  Bound bound;

  [[nodiscard]] constexpr bool wants(const KdNode<Real, width>& node) const {
    return bound(node, query).beats(best.worst());
  }

  [[nodiscard]] constexpr gpu::Descent choose(const KdNode<Real, width>& left,
                                              const KdNode<Real, width>& right) const {
    const Candidate<Real> left_bound = bound(left, query);
    const Candidate<Real> right_bound = bound(right, query);
    return {left_bound.beats(best.worst()), right_bound.beats(best.worst()), right_bound.beats(left_bound)};
  }

  constexpr void scan(std::uint32_t leaf) {
    const std::uint32_t end = shape.start(shape.depth, leaf + 1);
    for (std::uint32_t index = shape.start(shape.depth, leaf); index < end; ++index) {
      const KdPoint<Real, width> point = points[index];
      const Candidate<Real> candidate{squared_distance(point.position, query), point.row};
      if (candidate.beats(best.worst())) best.insert(candidate);
    }
  }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::nearest
