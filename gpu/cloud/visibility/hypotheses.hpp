#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/cloud/visibility/sketch.hpp"

// A hypothesis is a whole answer: a side for every disc. Its cues measure how like a real scan it is.

namespace urchin::cloud::visibility {

namespace cue {
enum Index : std::uint8_t {  // NOLINT(cppcoreguidelines-use-enum-class): it indexes an array
  relief,                    ///< How well it agrees with the shape around each disc.
  unseen,                    ///< The logarithm of the share that is left unseen, averaged over 1 to 24 views.
  backs,                     ///< The logarithm of how much those views see from behind.
  clutter,                   ///< The share of the rough discs that they see.
  broken_creases,  ///< The share of creases with one flank before the other, and that one behind the first.
  torn,            ///< The share of the discs that face against most of their smooth patch.
  convexity,       ///< From 1 for a ball that faces outward, to -1 for one that faces inward.
  scanner,         ///< How much of the spread in density one scanner explains, beyond the least that counts.
  count
};
inline constexpr std::array<std::string_view, count> names{
    "relief", "unseen", "backs", "clutter", "broken_creases", "torn", "convexity", "scanner"};
}  // namespace cue

using Cues = std::array<float, cue::count>;

struct Hypothesis {
  Sides sides;
  SideBits bits{};
  Cues cues{};
  Vec3 mean_normal{};  ///< Over the flat discs.
  std::optional<Vec3> scanner{};
};

/// The share of the flat discs on which two give opposite sides, of those that both give one.
[[nodiscard]] float difference(const Hypothesis& a, const Hypothesis& b);

/// Distinct ones, from what the user gave, from the relief and from single views; and the opposite of each.
[[nodiscard]] std::vector<Hypothesis> propose_hypotheses(const Sketch& sketch, const Progress& progress);

}  // namespace urchin::cloud::visibility
