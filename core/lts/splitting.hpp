#pragma once

#include <span>

#include "core/lts/system.hpp"
#include "core/progress.hpp"

namespace urchin::lts {

/// Refines a partition to the coarsest bisimulation within it, on one thread, in O(m log n) steps however
/// deep the system is. Before and after, each state has the least state of its block.
void split_until_stable(const Marks& marks, std::size_t labels, std::span<std::uint32_t> representatives,
                        const Progress& progress);

}  // namespace urchin::lts
