#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/lts/outgoing.hpp"
#include "core/progress.hpp"

namespace urchin::lts {

struct Step {
  std::uint32_t source;
  std::string label;
  std::uint32_t target;
};

/// Each step starts where the last one ended.
using Trace = std::vector<Step>;

/// A system's labels, and its transitions by state.
struct Walkable {
  const System& system;
  const Outgoing& steps;
};

// These give one of the shortest from the initial state, or nothing if there is none.

[[nodiscard]] std::optional<Trace> trace_to_deadlock(const Walkable& graph, const Progress& progress);
/// It ends with a step that `has_action` of that name. Throws if no label has.
[[nodiscard]] std::optional<Trace> trace_to_action(const Walkable& graph, std::string_view name,
                                                   const Progress& progress);

/// One of the shortest from `start` that has these labels, and ends in a state that `is_end`. With
/// `skips_internal`, internal steps may come between. There must be one.
[[nodiscard]] Trace trace_along(const Walkable& graph, std::uint32_t start,
                                std::span<const std::uint32_t> labels, bool skips_internal,
                                const std::function<bool(std::uint32_t)>& is_end, const Progress& progress);

}  // namespace urchin::lts
