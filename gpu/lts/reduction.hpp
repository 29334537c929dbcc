#pragma once

#include <cstdint>
#include <optional>

#include "core/lts/equivalence.hpp"
#include "core/progress.hpp"
#include "gpu/device.hpp"

// Every run, on either back end, gives the same result. Each throws OutOfMemory if it would not fit.

namespace urchin::lts {

[[nodiscard]] Marks compute_marks(gpu::Device& device, const System& system, Progress& progress);

/// A system under its coarsest bisimulation of some kind.
struct Reduction {
  RawVector<std::uint32_t> classes{};  ///< By state; numbered in the order of their least states.
  System quotient{};                   ///< A state for each class, and its transitions sorted and distinct.
  std::size_t rounds = 0;              ///< Of signing every state.
  bool split_on_host = false;          ///< The rounds did not settle it.
};

/// These change how the result is reached, and never what it is.
struct Strategy {
  std::optional<std::size_t>
      most_rounds{};  ///< By default, as many as cost what splitting on the host would.
  std::uint64_t hash_mask = ~std::uint64_t{0};  ///< Fewer bits make signatures collide.
};

/// The quotient has no internal step within a class. With divergence, a class in which they can go on for
/// ever has one internal loop.
[[nodiscard]] Reduction reduce(gpu::Device& device, const System& system, Equivalence equivalence,
                               Progress& progress, const Strategy& strategy = {});

/// By strong bisimulation, as is the next.
[[nodiscard]] Reduction reduce(gpu::Device& device, const System& system, Progress& progress,
                               const Strategy& strategy = {});

/// Whether their initial states are. A system without states is bisimilar only to another.
[[nodiscard]] bool are_bisimilar(gpu::Device& device, const System& first, const System& second,
                                 Progress& progress);

}  // namespace urchin::lts
