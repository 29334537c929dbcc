#pragma once

#include <cstdint>
#include <optional>

#include "core/lts/equivalence.hpp"
#include "gpu/buffer.hpp"

// The portable side of reduction.hpp.

namespace urchin::lts {

using gpu::Backend;
using gpu::Buffer;
using gpu::Device;

/// The first index below `count` at which `is_before` fails; it holds for all before that one.
template <class Predicate>
constexpr std::uint32_t partition_point(std::uint32_t count, const Predicate& is_before) {
  std::uint32_t low = 0;
  while (low < count) {
    const std::uint32_t middle = low + (count - low) / 2;
    if (is_before(middle)) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// As `Marks`.
struct DeviceMarks {
  Buffer<Transition> transitions;
  Buffer<std::uint32_t> order;
  Buffer<std::uint32_t> mark_count;
  Buffer<std::uint32_t> mark_offset;
  Buffer<std::uint32_t> slot_starts;  ///< Each slot's first transition, and then their number.

  [[nodiscard]] Device& device() const { return *transitions.device(); }
  [[nodiscard]] std::uint32_t states() const { return static_cast<std::uint32_t>(mark_count.size()); }
};

/// An internal step within a block. `internal` is `no_label` for strong bisimulation, which has none.
constexpr bool is_inert(const Transition& step, std::uint32_t internal, const std::uint32_t* blocks) {
  return step.label == internal && blocks[step.source] == blocks[step.target];
}

// marks.cpp

template <Backend B>
void replace_label(Buffer<Transition>& transitions, std::uint32_t before, std::uint32_t after);
template <Backend B>
void sort_transitions(Buffer<Transition>& transitions);
template <Backend B>
DeviceMarks lay_out_marks(Buffer<Transition> transitions, std::uint32_t states);

// internal_steps.cpp. Each of these gives up after so many sweeps over the internal steps.

/// So many cost about as much as a round.
inline constexpr std::size_t sweeps_a_round = 16;

/// By state, the least on a cycle of internal steps with it.
template <Backend B>
std::optional<Buffer<std::uint32_t>> find_internal_cycles(const DeviceMarks& marks, std::uint32_t internal,
                                                          std::size_t sweeps, const Progress& progress);

/// Turns the hashes of the states' own steps into ones that branching bisimilar states share.
template <Backend B>
bool inherit_signatures(const DeviceMarks& marks, std::uint32_t internal,
                        const Buffer<std::uint32_t>& representatives, Buffer<std::uint64_t>& hashes,
                        std::size_t& sweeps, const Progress& progress);

// signatures.cpp

struct Refinement {
  Buffer<std::uint32_t> representatives;  ///< The least state of each state's block.
  Buffer<std::uint32_t>
      signature_sizes;  ///< Each state's distinct pairs of label and block, if it `converged`.
  std::size_t rounds = 0;
  bool converged = false;  ///< The last round changed nothing.
};

/// The `internal` steps have no cycle.
template <Backend B>
Refinement refine(const DeviceMarks& marks, std::uint32_t internal, std::size_t most_rounds,
                  std::uint64_t hash_mask, const Progress& progress);

// quotient.cpp

struct Quotient {
  Buffer<std::uint32_t> classes;
  std::uint32_t states = 0;
  Buffer<Transition> transitions;
};

/// Inert steps become loops with the label `loop`, or with `no_label` are left out. Without internal steps,
/// only the representatives' transitions are taken.
template <Backend B>
Quotient quotient_by(const DeviceMarks& marks, const Buffer<std::uint32_t>& representatives,
                     std::uint32_t internal, std::uint32_t loop);

/// Whether each state without an inert step has just the transitions of its class, and no state has others.
/// That makes the classes a bisimulation.
template <Backend B>
bool matches_every_state(const Quotient& quotient, const DeviceMarks& marks, std::uint32_t internal,
                         const Buffer<std::uint32_t>& signature_sizes);

}  // namespace urchin::lts
