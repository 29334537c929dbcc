#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/cloud/orientation/oriented_normals.hpp"

namespace urchin::cloud {

/// A row whose side has been decided elsewhere.
struct KnownSide {
  std::uint32_t row;
  Vec3 normal;      ///< Its length, above zero and up to 1, is the confidence in it.
  float certainty;  ///< As `OrientedNormals` has it.
};

/// Some of a cloud's rows, whose sides were decided with more of its surroundings in view.
struct OrientedSample {
  std::vector<KnownSide> sides;  ///< In row order.
  /// Empty unless the side is doubtful; else the same by `answer_index`.
  std::array<std::vector<KnownSide>, 2> answers{};
  Walls walls = Walls::two_sided;
  float prior = 0;  ///< What the nearest of them counts for at each point, in units of a full vote.
};

/// Patches follow their neighbours and the known `sides`. With none of those, they face up or outward.
template <Backend B>
OrientedNormals follow_sample(const Surface& surface, const Votes& votes, std::span<const KnownSide> sides,
                              float prior, const Progress& progress);

}  // namespace urchin::cloud
