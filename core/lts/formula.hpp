#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/lts/equivalence.hpp"

namespace urchin::lts {

/// Of Hennessy–Milner logic, in a form that holds for all of an equivalence's class or for none.
struct Formula {  // NOLINT(misc-no-recursion)
  enum class Kind : std::uint8_t {
    /// The label can be taken, to where all of `after` hold. For branching bisimilarity, internal steps may
    /// come first, to where all of `before` hold; for weak, they may come before and after. An internal step
    /// may then also be left out.
    step,
    divergence,  ///< Internal steps lead to an endless run of them, along which all of `before` hold.
    negation     ///< Of the one in `after`.
  };

  Kind kind = Kind::step;
  std::string label{};
  std::vector<Formula> before{};
  std::vector<Formula> after{};
};

/// In the notation of mCRL2's modal formulas.
[[nodiscard]] std::string text_of(const Formula& formula, Equivalence equivalence);
/// The formula that says that these labels can be taken in turn.
[[nodiscard]] std::string text_of(std::span<const std::string> trace, Equivalence equivalence);

}  // namespace urchin::lts
