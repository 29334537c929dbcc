#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/lts/formula.hpp"
#include "core/progress.hpp"

// Why two states of a quotient differ. Each search gives up after a fixed amount of work.

namespace urchin::lts {

struct Distinction {
  /// Where one of the two states goes to show it.
  struct Play {
    std::vector<std::uint32_t> labels{};  ///< Without internal ones, unless the equivalence is strong.
    std::optional<std::uint32_t> end{};
  };

  std::size_t holder = 0;  ///< Which of the two has the trace, or satisfies the formula.
  std::optional<Formula>
      formula{};  ///< If there is none, the holder's labels are a trace that the other lacks.
  std::array<Play, 2> plays{};
};

/// One of the shortest.
[[nodiscard]] std::optional<Distinction> distinguishing_trace(const System& quotient, Equivalence equivalence,
                                                              std::array<std::uint32_t, 2> states,
                                                              const Progress& progress);

[[nodiscard]] std::optional<Distinction> distinguishing_formula(const System& quotient,
                                                                Equivalence equivalence,
                                                                std::array<std::uint32_t, 2> states,
                                                                const Progress& progress);

}  // namespace urchin::lts
