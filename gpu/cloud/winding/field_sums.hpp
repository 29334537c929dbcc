#pragma once

#include <cstdint>

#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/cloud/stages/stages.hpp"

// A tree code: far clusters take the place of their sources. A packet of 32 targets takes the same entries
// from the tree. For a field that is read often they are listed, so that an evaluation is nothing but sums.

namespace urchin::cloud {

/// A cluster takes the place of its sources from this many radii away.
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

struct FieldTerms {
  ClusterArrays tree;
  const Source* sources;  ///< By entry.
  const Buffer<Ball>* targets;
  const Interactions* lists;  ///< Empty, or made from the same tree and targets.
  float widening;
};

/// By target: the Reading of dipoles, or the Vec3 pull of charges.
template <Backend B, class Result>
Buffer<Result> sum_field(const FieldTerms& terms, const Progress& progress);

}  // namespace urchin::cloud
