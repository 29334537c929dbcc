#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "core/cloud/normals_options.hpp"
#include "gpu/cloud/visibility/hypotheses.hpp"

// Hypotheses are scored by their cues and by what the user knows, and the best is chosen.

namespace urchin::cloud::visibility {

/// What is known beside the sketch, which has the user's viewpoints.
struct Hints {
  SeenFrom seen_from = SeenFrom::unknown;
  std::optional<Vec3> up{};          ///< Of unit length.
  const SideBits* solids = nullptr;  ///< If the cloud is watertight: the sides that face out of its solids.
  float solid_odds = 0;              ///< What agreeing with those adds to a score.
};

struct Decision {
  const Hypothesis* best;
  float doubt;                   ///< The probability of the hypotheses that give a different answer.
  std::vector<float> certainty;  ///< By disc, from 0 to 1: how far the likely hypotheses agree on its side.
  bool solid;                    ///< The solids of the hints stand, and `best` only does not contradict them.
  bool seen_from_unused;  ///< The user's word fits either side of this cloud, and the evidence is plain.

  [[nodiscard]] bool doubtful() const;
};

/// The result points into `hypotheses`, of which there must be one.
[[nodiscard]] Decision decide(const Sketch& sketch, std::span<const Hypothesis> hypotheses,
                              const Hints& hints);

/// The views from which to turn the points to a hypothesis's sides, each with its weight.
[[nodiscard]] std::vector<View> lighting_for(const Sketch& sketch, const Hypothesis& hypothesis);

}  // namespace urchin::cloud::visibility
