#pragma once

#include <span>

#include "core/lts/system.hpp"
#include "core/progress.hpp"

namespace urchin::lts {

/// Refines a partition to the coarsest bisimulation within it, on one thread, in O(m log n) steps however
/// deep the system is. Before and after, each state has the least state of its block.
void split_until_stable(const Marks& marks, std::size_t labels, std::span<std::uint32_t> representatives,
                        const Progress& progress);

/// The same for branching bisimulation, in a system whose `internal` steps have no cycle. It signs only the
/// states that a split may have changed, which can take O(m n) steps, but seldom does.
void split_until_branching_stable(const Marks& marks, std::uint32_t internal,
                                  std::span<std::uint32_t> representatives, const Progress& progress);

}  // namespace urchin::lts
