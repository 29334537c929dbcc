#pragma once

#include "gpu/cloud/orientation/votes.hpp"

namespace urchin::cloud {

/// Oriented planes, and what speaks for their signs. All by slot.
struct Verdict {
  Buffer<Plane> planes{};
  /// From 0 to 1: how well evidence beyond the neighbours' votes bears each sign out. May be empty.
  Buffer<float> support{};
  /// Not zero where a sign is given and not inferred: the cosine to its guide. May be empty.
  Buffer<float> given{};
};

/// By slot, from 0 to 1; 0 without a plane.
template <Backend B>
Buffer<float> rate_signs(const Surface& surface, const Votes& votes, const Verdict& verdict);

/// The seams, where neighbours contradict each other, and the edges of `forest` that hold two
/// patches together across a sharp bend. At most one of each kind for a point.
template <Backend B>
Buffer<Edge> find_doubtful_links(const Surface& surface, const Votes& votes, const Verdict& verdict,
                                 const Forest& forest);

}  // namespace urchin::cloud
