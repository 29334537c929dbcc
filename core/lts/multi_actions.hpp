#pragma once

#include <string_view>
#include <vector>

#include "core/lts/system.hpp"

// mCRL2 writes actions that happen at once as `a|b(1)`, and their order means nothing.

namespace urchin::lts {

struct MultiAction {
  std::vector<std::string_view> actions{};  ///< One may come twice, as `a|a` is not `a`.
  std::string_view time{};                  ///< What follows an `@`.

  friend auto operator<=>(const MultiAction&, const MultiAction&) = default;
};

/// Any other label is one action.
[[nodiscard]] MultiAction multi_action_of(std::string_view label);

/// Makes one label of those that list the same actions, spelt as the earliest transition has it. The labels
/// must be distinct, and they stay in their order.
void merge_multi_actions(System& system);

}  // namespace urchin::lts
