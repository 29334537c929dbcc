#pragma once

#include <cstdint>

#include "core/lts/system.hpp"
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

// marks.cpp

template <Backend B>
void sort_transitions(Buffer<Transition>& transitions);
template <Backend B>
DeviceMarks lay_out_marks(Buffer<Transition> transitions, std::uint32_t states);

// signatures.cpp

struct Refinement {
  Buffer<std::uint32_t> representatives;  ///< The least state of each state's block.
  Buffer<std::uint32_t>
      signature_sizes;  ///< Each state's distinct pairs of label and block, if it `converged`.
  std::size_t rounds = 0;
  bool converged = false;  ///< The last round changed nothing.
};

template <Backend B>
Refinement refine(const DeviceMarks& marks, std::size_t most_rounds, std::uint64_t hash_mask,
                  const Progress& progress);

// quotient.cpp

struct Quotient {
  Buffer<std::uint32_t> classes;
  std::uint32_t states = 0;
  Buffer<Transition> transitions;  ///< Those of the leaders.
};

template <Backend B>
Quotient quotient_by(const DeviceMarks& marks, const Buffer<std::uint32_t>& representatives);

/// Whether each state has just the transitions of its class, which makes the classes a bisimulation.
template <Backend B>
bool matches_every_state(const Quotient& quotient, const DeviceMarks& marks,
                         const Buffer<std::uint32_t>& signature_sizes);

}  // namespace urchin::lts
