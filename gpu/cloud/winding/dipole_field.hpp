#pragma once

#include "gpu/cloud/search/clusters.hpp"
#include "gpu/cloud/surface/surface.hpp"
#include "gpu/cloud/winding/field_sums.hpp"

// The winding number of dipoles m (a normal times an area) at x, with d from x to each and a width
// w that smooths over the gaps between them:
//
//   sum d.m / (4 pi r^3),  r^2 = |d|^2 + w^2
//
// If the dipoles cover a solid and point out, it is 1 inside, 0 outside and 1/2 on the surface.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

class DipoleField {
 public:
  /// Sources weigh their area. A target's radius is the narrowest width that it will be read at.
  DipoleField(Clusters sources, Buffer<Ball> targets);

  /// Takes memory to make each later sum faster.
  void prepare_for_many_sums(const Progress& progress);

  /// By target, at `widening` times its width, for dipoles of `strengths` times their areas.
  [[nodiscard]] Buffer<Reading> read(const Buffer<Vec3>& strengths, float widening,
                                     const Progress& progress) const;

  /// The same, for unit dipoles along the normals of `planes` times `signs`.
  [[nodiscard]] Buffer<Reading> read(const Buffer<Plane>& planes, const Buffer<std::int8_t>& signs,
                                     const Progress& progress) const;

  /// The transpose, where the targets are the sources: which way each strength should change for the
  /// winding numbers of `readings` to approach 1/2.
  [[nodiscard]] Buffer<Vec3> pull(const Buffer<Reading>& readings, float widening,
                                  const Progress& progress) const;

  [[nodiscard]] const float* areas() const { return sources_.point_masses(); }
  [[nodiscard]] const Buffer<Ball>& targets() const { return targets_; }

 private:
  template <class Result>
  [[nodiscard]] Buffer<Result> sum(const Buffer<Source>& sources, float widening,
                                   const Progress& progress) const;

  Clusters sources_;
  Buffer<Ball> targets_;
  Interactions lists_;
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
