#pragma once

#include <future>
#include <optional>
#include <vector>

#include "core/cloud/guides.hpp"
#include "gpu/cloud/orientation/solids.hpp"
#include "gpu/cloud/visibility/decision.hpp"

namespace urchin::cloud {

/// `Orientation::automatic`, for points whose sensor is not known. A surface faces the empty space that it
/// was seen from. Winding numbers add what no view can see: the cavities and thin walls of closed solids.
class AutomaticOrientation {
 public:
  /// Starts to gather the evidence. By the time of `orient`, `votes` must be two-sided; they are cast again
  /// to suit each answer. The arguments must outlive this.
  AutomaticOrientation(const Surface& surface, Votes& votes, const Guides& guides, std::optional<Vec3> up,
                       Progress& progress);

  /// Sets the basis, the scanner, the solid points and the doubt of `reasoning`.
  [[nodiscard]] OrientedNormals orient(SeenFrom seen_from, Reasoning& reasoning);

  /// Casts the votes again, unless they are of this kind.
  void cast(Walls walls);

 private:
  [[nodiscard]] std::size_t room() const;
  [[nodiscard]] const visibility::Sketch& sketch() const;
  const Settlement& local();
  [[nodiscard]] bool may_be_solid(const visibility::Decision& decision) const;
  [[nodiscard]] bool has_many_walls() const;
  [[nodiscard]] bool keeps_closed_pieces(const visibility::Hypothesis& best) const;
  void wind();
  [[nodiscard]] bool mostly_closed() const { return 2 * solids_.points > surface_.size(); }
  [[nodiscard]] visibility::Decision decide(SeenFrom seen_from);
  [[nodiscard]] Basis basis_of(const visibility::Decision& decision) const;
  [[nodiscard]] OrientedNormals by_votes();
  [[nodiscard]] OrientedNormals by_views(const visibility::Hypothesis& hypothesis);

  const Surface& surface_;
  Votes& votes_;
  std::optional<Vec3> up_;
  Progress& progress_;
  Device& device_;

  Settlement local_;  ///< What the votes alone settle on; empty until it is needed.
  visibility::DiscSample sample_;
  std::optional<visibility::Sketch> sketch_;  ///< Absent, as are the hypotheses, for next to no points.
  std::future<std::vector<visibility::Hypothesis>> proposing_;
  std::vector<visibility::Hypothesis> hypotheses_;
  Solids solids_;                     ///< Empty until it is needed.
  visibility::SideBits solid_sides_;  ///< Of the discs on closed pieces.
};

}  // namespace urchin::cloud
