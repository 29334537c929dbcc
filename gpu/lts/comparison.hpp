#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/lts/formula.hpp"
#include "core/lts/traces.hpp"
#include "gpu/device.hpp"

namespace urchin::lts {

/// Why two systems are not equivalent.
struct Difference {
  std::size_t holder;              ///< Which of them has the trace, or satisfies the formula.
  std::vector<std::string> trace;  ///< Labels that the other cannot take in turn. Empty if none were found.
  std::optional<Formula> formula;  ///< Where there is no trace.
  std::string text;                ///< Either, as a formula.
  std::array<Trace, 2> paths;      ///< In each system, from its initial state to where they differ.
};

struct Comparison {
  bool equivalent = false;
  std::optional<Difference> difference{};  ///< Absent too if no short one was found.
};

/// Of their initial states. A system without states is equivalent only to another.
[[nodiscard]] Comparison compare(gpu::Device& device, const System& first, const System& second,
                                 Equivalence equivalence, Progress& progress);

/// One sentence on a comparison of systems with these names, without the trace or the formula.
[[nodiscard]] std::string verdict_of(const Comparison& comparison, const std::array<std::string, 2>& names);

}  // namespace urchin::lts
