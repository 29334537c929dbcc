#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/lts/system.hpp"
#include "core/parameter.hpp"

namespace urchin::lts {

/// Kinds of bisimilarity. All but the first look past internal steps.
enum class Equivalence : std::uint8_t {
  strong,
  branching,
  divergence_branching,  ///< Also tells apart the states that can go on internally for ever.
  weak
};

[[nodiscard]] const Choice& name_of(Equivalence equivalence);
[[nodiscard]] Parameter equivalence_parameter(Equivalence& equivalence);

inline constexpr std::uint32_t no_label = 0xFFFFFFFF;

[[nodiscard]] inline bool is_internal(std::string_view label) { return label == "i" || label == "tau"; }

/// The label that stands for all internal steps: `tau`, else `i`, else `no_label`. Strong bisimilarity has
/// none.
[[nodiscard]] std::uint32_t internal_label(const System& system, Equivalence equivalence);

inline constexpr std::string_view hide_help =
    "Actions to make internal, between commas. A name hides that action with any data";

/// The names in a list such as `send(1, 2), ack`.
[[nodiscard]] std::vector<std::string> action_names(std::string_view list);

/// Whether the label, or one action of a multi-action, is `name`, with or without data.
[[nodiscard]] bool has_action(std::string_view label, std::string_view name);

/// Makes those actions internal, and then gives all internal steps one label. Without names it does nothing.
/// Throws for a name that none of the systems has.
void hide(std::span<System* const> systems, std::span<const std::string> names);

}  // namespace urchin::lts
