#pragma once

#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/cloud/surface/surface.hpp"

// The fits that `model_surface` makes at every point.

namespace urchin::cloud {

/// The sheet of a point that is taken to lie on the surface.
constexpr Sheet exact_sheet(const SurfaceView& view, std::uint32_t slot, const Plane& plane,
                            float roughness) {
  const float area = plane.defined() ? view.squared_reach[slot] * (pi_f / static_cast<float>(view.ranks)) : 0;
  return {view.points[slot].position, 0, area, 0, roughness, 0};
}

/// The first fit in noisy regions, which only moves each sheet to the middle of the layer. Where
/// `radii` is zero, or the fit fails, the sheet has no radius.
template <Backend B>
void find_middles(Surface& surface, const Buffer<float>& radii, const BallArrays& index,
                  const Progress& progress);

/// Fits again from the middle of the layer, so that a point's own noise no longer picks its neighbours.
/// `steps` is an array of the tree: the mean step from the middle to the points. Returns each point's height
/// above the middle, which is zero where a sheet has no radius.
template <Backend B>
Buffer<float> refit_noisy(Surface& surface, const BallArrays& index, const Buffer<Vec3>& steps,
                          const Progress& progress);

/// Fits to the voters, the nearer weighing more; `after_noisy`, only where a sheet has no radius.
/// Returns by slot whether they lay along a line.
template <Backend B>
Buffer<bool> fit_nearest(Surface& surface, bool after_noisy, const Progress& progress);

/// An outlier lies much further from its neighbours than they do from theirs, or in a thin cloud of others.
/// `typical_reach` is squared.
template <Backend B>
Buffer<bool> find_outliers(const Surface& surface, float typical_reach);

}  // namespace urchin::cloud
