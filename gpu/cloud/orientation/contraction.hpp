#pragma once

#include <cstdint>

#include "gpu/cloud/orientation/votes.hpp"

// `settle_signs` in two steps: each part merges its points into small patches, and the host goes on
// from the borders between those, the ones across seams included.

namespace urchin::cloud {

/// The summed votes between two patches.
struct alignas(16) Border {
  std::uint64_t patches;  ///< A slot of one above a slot of the other; zero for a free entry of a table.
  std::int64_t weight;

  [[nodiscard]] static constexpr std::uint64_t between(std::uint32_t a, std::uint32_t b) {
    return std::uint64_t{a} << 32U | b;
  }
  [[nodiscard]] constexpr std::uint32_t one() const { return static_cast<std::uint32_t>(patches >> 32U); }
  [[nodiscard]] constexpr std::uint32_t other() const { return static_cast<std::uint32_t>(patches); }
};

/// The slot after the last is the ground: the patch whose sign is given.
struct Contraction {
  Buffer<Link> hooks;  ///< By slot, towards the root of its patch.
  Buffer<Border> borders;
};

/// Merges for so many `rounds`. Only the votes of the `own` slots are in the borders, and the other
/// slots stand in them for themselves.
template <Backend B>
Contraction contract(const Surface& surface, const Votes& votes, const Buffer<float>& priors, Priors rule,
                     int rounds, Slots own, const Progress& progress);

}  // namespace urchin::cloud
