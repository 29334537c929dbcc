#pragma once

#include "gpu/cloud/orientation/cluster_tree.hpp"

// The winding number of dipoles m (a normal times an area) at x, with d from x to each and a width
// w that smooths over the gaps between them:
//
//   sum d.m / (4 pi r^3),  r^2 = |d|^2 + w^2
//
// If the dipoles cover a solid and point out, it is 1 inside, 0 outside and 1/2 on the surface.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

struct alignas(16) Reading {
  Vec3 outward;  ///< The winding number's steepest descent.
  float winding;
};

/// A tree code: far clusters stand in for their sources. Each packet of 32 targets keeps the list
/// of what it takes from the tree, so an evaluation is nothing but sums.
class DipoleField {
 public:
  /// Sources weigh their area. A target's radius is the narrowest width that it will be read at.
  DipoleField(ClusterTree sources, Buffer<Ball> targets, const Progress& progress);

  /// By target, at `widening` times its width, for dipoles of `strengths` times their areas.
  [[nodiscard]] Buffer<Reading> read(const Buffer<Vec3>& strengths, float widening,
                                     const Progress& progress) const;

  /// The transpose, where the targets are the sources: which way each strength should change for the
  /// winding numbers of `readings` to approach 1/2.
  [[nodiscard]] Buffer<Vec3> pull(const Buffer<Reading>& readings, float widening,
                                  const Progress& progress) const;

  [[nodiscard]] const float* areas() const { return sources_.view().masses + sources_.view().entry_of(0); }
  [[nodiscard]] const Buffer<Ball>& targets() const { return targets_; }

 private:
  ClusterTree sources_;
  Buffer<Ball> targets_;
  Buffer<std::uint64_t> list_starts_;
  Buffer<std::uint32_t> lists_;
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
