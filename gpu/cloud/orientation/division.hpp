#pragma once

#include <memory>
#include <span>

#include "gpu/cloud/orientation/contraction.hpp"
#include "gpu/cloud/orientation/oriented_normals.hpp"
#include "gpu/cloud/surface/sharpening.hpp"
#include "gpu/cloud/surface/surface_fits.hpp"
#include "gpu/cloud/winding/field_sums.hpp"

namespace urchin::cloud {

/// A surface that is too large for one device lies on the host, with no table of neighbours or votes.
/// The stages that read those tables, or walk a tree for every point, then go to its division, which
/// runs them part by part. Each function here stands for the stage of its name.
class Division {
 public:
  Division() = default;
  Division(const Division&) = delete;
  Division& operator=(const Division&) = delete;
  virtual ~Division() = default;

  /// To the `k`th neighbour.
  virtual Buffer<float> squared_reaches(std::uint32_t k) = 0;
  virtual Buffer<Sheet> find_middles(const Buffer<float>& radii, const BallArrays& index) = 0;
  virtual NoisyFit refit_noisy(Buffer<Sheet>& sheets, const BallArrays& index, const Buffer<Vec3>& steps) = 0;
  virtual Buffer<bool> fit_nearest(Surface& surface, bool after_noisy) = 0;
  virtual Buffer<bool> find_outliers(const Surface& surface, float typical_reach) = 0;
  virtual Contraction contract(const Surface& surface, const Votes& votes, const Buffer<float>& priors,
                               Priors rule) = 0;
  virtual Buffer<bool> find_opposed(const Surface& surface, const Signs& signs) = 0;
  virtual Buffer<std::uint32_t> find_objectors(const Surface& surface, const Votes& votes,
                                               const Signs& signs) = 0;
  virtual Buffer<float> rate_locally(const Surface& surface, const Votes& votes, const Signs& signs,
                                     const Buffer<float>& support) = 0;
  virtual Buffer<Lift> measure_lifts(const Surface& surface, const Buffer<Face>& faces) = 0;
  virtual Buffer<Face> fit_arcs(const Surface& surface, const Buffer<Face>& normals,
                                const Buffer<bool>& clean) = 0;
  virtual Buffer<Face> spread_faces(const Surface& surface, const Buffer<Face>& faces) = 0;

  /// The arrays must outlive the result.
  virtual std::unique_ptr<DividedSums> field_sums(const ClusterArrays& tree,
                                                  std::span<const Ball> targets) = 0;
};

}  // namespace urchin::cloud
