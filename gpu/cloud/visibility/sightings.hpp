#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/raw_vector.hpp"

// Which view sees which disc, and from which side; and the ways of turning that into sides for all discs.

namespace urchin::cloud::visibility {

/// By disc: above zero if its front is where its normal points, below if opposite, zero if unknown.
using Sides = std::vector<float>;

[[nodiscard]] inline float sign_of(float side) { return side == 0 ? 0 : std::copysign(1.0F, side); }

/// Some flat discs, each with a side, as bits. Only flat discs have a bit.
struct SideBits {
  std::vector<std::uint64_t> present;
  std::vector<std::uint64_t> positive;
};

/// Of the discs that two sets share, how many they give the same side, and how many not.
struct Agreement {
  int same = 0;
  int opposite = 0;

  /// From -1 to 1.
  [[nodiscard]] float balance() const {
    return static_cast<float>(same - opposite) / static_cast<float>(same + opposite + 1);
  }
  /// From 0 to 1: the say of a view that agrees so with a set of sides.
  [[nodiscard]] float trust() const;
};

[[nodiscard]] Agreement agreement(const SideBits& a, const SideBits& b);

/// One of the views that account for a set of sides.
struct Witness {
  std::size_t view;
  int fronts;  ///< The flat discs that it is the first to see from the front.
  int backs;   ///< Those that it sees from behind, as no real scanner can have.
};

class Sightings {
 public:
  /// `cosines` are those of `sight_discs`, and `flat` lists the discs that have sides.
  Sightings(RawVector<std::int8_t> cosines, std::size_t discs, std::vector<std::uint32_t> flat);

  [[nodiscard]] std::size_t views() const { return seen_.size(); }
  [[nodiscard]] const std::vector<std::uint32_t>& flat() const { return flat_; }
  [[nodiscard]] std::span<const std::int8_t> cosines(std::size_t view) const {
    return {&cosines_[view * discs_], discs_};
  }
  [[nodiscard]] const SideBits& seen_by(std::size_t view) const { return seen_[view]; }
  [[nodiscard]] int count_seen_by(std::size_t view) const { return counts_[view]; }
  [[nodiscard]] SideBits bits_of(const Sides& sides) const;

  /// Turns the discs that a view sees towards it, with so much weight.
  void add_view(Sides& sides, std::size_t view, float weight) const;

  /// Adds views one by one: each sees many discs that have no side yet, and contradicts few that have.
  [[nodiscard]] Sides grown(Sides sides) const;

  /// The sides that all views give together, each weighing by how well it agrees with `sides`.
  [[nodiscard]] Sides polished(const Sides& sides) const;

  /// Greedily, up to `most` views that see the most discs from the front and the fewest from behind.
  /// Views in `passed_over` are not taken.
  [[nodiscard]] std::vector<Witness> witnesses(const SideBits& sides, std::size_t most,
                                               std::span<const std::size_t> passed_over = {}) const;

 private:
  RawVector<std::int8_t> cosines_;
  std::size_t discs_;
  std::vector<std::uint32_t> flat_;
  std::vector<SideBits> seen_;  ///< This and the next are by view.
  std::vector<int> counts_;
};

}  // namespace urchin::cloud::visibility
