#pragma once

#include <memory>
#include <span>

#include "gpu/cloud/parts/site.hpp"
#include "gpu/cloud/surface/surface_fits.hpp"
#include "gpu/cloud/winding/field_sums.hpp"

// The stages that walk a cluster tree for every point, by runs of points. Their reach has no bound, so
// in place of a halo each run gets an excerpt of the tree. All arguments and results are on the host.

namespace urchin::cloud {

[[nodiscard]] Buffer<Sheet> find_middles_by_runs(Site& site, const Buffer<float>& radii,
                                                 const BallArrays& index);
[[nodiscard]] NoisyFit refit_noisy_by_runs(Site& site, Buffer<Sheet>& sheets, const BallArrays& index,
                                           const Buffer<Vec3>& steps);
[[nodiscard]] std::unique_ptr<DividedSums> field_sums_by_runs(Site& site, const ClusterArrays& tree,
                                                              std::span<const Ball> targets);

}  // namespace urchin::cloud
