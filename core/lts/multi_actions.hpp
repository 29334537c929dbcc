#pragma once

#include "core/lts/system.hpp"

// mCRL2 writes actions that happen at once as `a|b(1)`, and their order means nothing.

namespace urchin::lts {

/// Makes one label of those that list the same actions, spelt as the earliest transition has it. The labels
/// must be distinct, and they stay in their order.
void merge_multi_actions(System& system);

}  // namespace urchin::lts
