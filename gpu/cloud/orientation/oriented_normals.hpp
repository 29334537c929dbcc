#pragma once

#include "gpu/cloud/orientation/votes.hpp"

namespace urchin::cloud {

/// Oriented planes, and what speaks for their signs. All by slot.
struct OrientedNormals {
  Buffer<Plane> planes{};
  /// From 0 to 1: how well evidence beyond the neighbours' votes bears each sign out. May be empty.
  Buffer<float> support{};
  /// Not zero where a sign is given and not inferred: the cosine to its guide. May be empty.
  Buffer<float> given{};
  /// From 0 to 1: how sure it is that the point's whole region was seen from this side. May be empty.
  Buffer<float> certainty{};
};

/// By slot: the voter that is most against the point's sign, if it is firmly so; else the slot itself.
template <Backend B>
Buffer<std::uint32_t> find_objectors(const Surface& surface, const Votes& votes, const Signs& signs);

/// By slot, from 0 to 1; 0 without a plane.
template <Backend B>
Buffer<float> rate_signs(const Surface& surface, const Votes& votes, const OrientedNormals& oriented,
                         const Buffer<std::uint32_t>& objectors);

/// The points whose `certainty` is under a half, and whose sign is not given.
template <Backend B>
std::size_t count_uncertain(const OrientedNormals& oriented);

/// By slot: `confidence`, made negative where `planes` and `others` face opposite ways.
template <Backend B>
Buffer<float> signed_by_agreement(Buffer<float> confidence, const Buffer<Plane>& planes,
                                  const Buffer<Plane>& others);

/// The seams, where neighbours contradict each other, and the edges of `forest` that hold two
/// patches together across a sharp bend. At most one of each kind for a point.
template <Backend B>
Buffer<Edge> find_doubtful_links(const Surface& surface, const Buffer<std::uint32_t>& objectors,
                                 const Forest& forest);

}  // namespace urchin::cloud
