#pragma once

#include <cstdint>

#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/cloud/stages/stages.hpp"

// A tree code: far clusters stand in for their sources. Each packet of 32 targets keeps the list
// of what it takes from the tree, so an evaluation is nothing but sums.

namespace urchin::cloud {

/// A cluster stands in for its sources from this many radii away.
inline constexpr float field_opening = 1.4F;

/// A dipole's moment, or in x a charge.
struct alignas(16) Source {
  Vec3 moment;
  float padding;

  constexpr Source operator+(const Source& other) const { return {moment + other.moment, 0}; }
};

struct alignas(16) Reading {
  Vec3 outward;  ///< The winding number's steepest descent.
  float winding;
};

/// The places in the tree's arrays that each packet takes.
struct Interactions {
  Buffer<std::uint64_t> starts;
  Buffer<std::uint32_t> places;
};

template <Backend B>
Interactions list_interactions(const ClusterArrays& tree, const Buffer<Ball>& targets,
                               const Progress& progress);

/// `balls` and `sources` are arrays of the tree that the `lists` were made from.
struct FieldTerms {
  const Ball* balls;
  const Source* sources;
  const Buffer<Ball>* targets;
  const Interactions* lists;
  float widening;
};

/// By target: the Reading of dipoles, or the Vec3 pull of charges.
template <Backend B, class Result>
Buffer<Result> sum_field(const FieldTerms& terms, const Progress& progress);

}  // namespace urchin::cloud
