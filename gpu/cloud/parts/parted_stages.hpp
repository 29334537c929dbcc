#pragma once

#include "gpu/cloud/orientation/division.hpp"
#include "gpu/cloud/parts/site.hpp"

namespace urchin::cloud {

/// The stages that need a device, for a cloud on the host. Each gives by slot what it would have given
/// for the cloud in one piece.
class PartedStages final : public Division {
 public:
  explicit PartedStages(Site& site) : site_(site) {}

  [[nodiscard]] Neighbours find_neighbours(std::uint32_t k, Tables tables);
  [[nodiscard]] Buffer<Plane> fit_planes(std::uint32_t k);

  Buffer<float> squared_reaches(std::uint32_t k) override;
  Buffer<Sheet> find_middles(const Buffer<float>& radii, const BallArrays& index) override;
  NoisyFit refit_noisy(Buffer<Sheet>& sheets, const BallArrays& index, const Buffer<Vec3>& steps) override;
  Buffer<bool> fit_nearest(Surface& surface, bool after_noisy) override;
  Buffer<bool> find_outliers(const Surface& surface, float typical_reach) override;
  Contraction contract(const Surface& surface, const Votes& votes, const Buffer<float>& priors,
                       Priors rule) override;
  Buffer<bool> find_opposed(const Surface& surface, const Signs& signs) override;
  Buffer<std::uint32_t> find_objectors(const Surface& surface, const Votes& votes,
                                       const Signs& signs) override;
  Buffer<float> rate_locally(const Surface& surface, const Votes& votes, const Signs& signs,
                             const Buffer<float>& support) override;
  Buffer<Lift> measure_lifts(const Surface& surface, const Buffer<Face>& faces) override;
  Buffer<Face> fit_arcs(const Surface& surface, const Buffer<Face>& normals,
                        const Buffer<bool>& clean) override;
  Buffer<Face> spread_faces(const Surface& surface, const Buffer<Face>& faces) override;
  std::unique_ptr<DividedSums> field_sums(const ClusterArrays& tree, std::span<const Ball> targets) override;

 private:
  Site& site_;
};

}  // namespace urchin::cloud
