#pragma once

#include <cstdint>
#include <vector>

#include "gpu/cloud/visibility/sketch.hpp"

namespace urchin::cloud::visibility {

/// How neighbouring flat discs meet, which ties their sides together.
class Adjacency {
 public:
  explicit Adjacency(const Sketch& sketch);

  /// The share of the creases that are convex as seen from one flank, and concave from the other.
  [[nodiscard]] float broken_creases(const Sides& sides) const;

  /// The share of the flat discs that face against most of their smooth patch.
  [[nodiscard]] float torn(const Sides& sides) const;

  /// The share of all the discs that lie on the largest smooth patch.
  [[nodiscard]] float largest_patch() const;

  /// Gives each smooth patch the sum of its discs' sides.
  [[nodiscard]] Sides pooled(const Sides& sides) const;

  /// By disc, from -1 to 1: how far its normal points away from the middle of its smooth patch.
  [[nodiscard]] Sides bulges(std::span<const Disc> discs) const;

  /// Two discs that are neighbours.
  struct Joint {
    std::uint32_t one;
    std::uint32_t other;
    bool smooth;  ///< If not, they are the flanks of a crease.
    float match;  ///< 1 if their normals are on the same side of the surface, and -1 if not.
  };

 private:
  struct Member {
    std::uint32_t patch;  ///< One of its discs.
    float match;          ///< With that disc.
  };

  Member root_of(std::uint32_t disc);

  std::size_t flat_count_;
  std::vector<Joint> creases_;
  std::vector<Member> members_;  ///< By disc.
};

}  // namespace urchin::cloud::visibility
