#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/lts/outgoing.hpp"
#include "core/progress.hpp"

// What follows from the internal steps alone, which have the label `internal`.

namespace urchin::lts {

/// By state: its strongly connected component. No internal step leads to one with a higher number.
[[nodiscard]] std::vector<std::uint32_t> internal_components(const Outgoing& steps, std::uint32_t internal,
                                                             const Progress& progress);

/// Each state comes after all that its internal steps lead to, if those have no cycle through another state.
[[nodiscard]] std::vector<std::uint32_t> bottom_up_order(const Outgoing& steps, std::uint32_t internal,
                                                         const Progress& progress);

/// By state: the least one with the same number. No number exceeds that of the last state.
[[nodiscard]] RawVector<std::uint32_t> least_of_each(std::span<const std::uint32_t> numbers);

inline constexpr std::size_t most_weak_steps = 100'000'000;

/// With a step for each sequence of internal ones, the empty one too, and for each other step with such
/// sequences around it. Strong bisimilarity is then weak bisimilarity. The transitions are sorted, before and
/// after, and have no internal cycle.
[[nodiscard]] System saturated(const System& system, std::uint32_t internal, const Progress& progress);

}  // namespace urchin::lts
