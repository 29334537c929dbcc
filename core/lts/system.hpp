#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "core/raw_vector.hpp"

namespace urchin::lts {

/// Of states, and of transitions. Two such systems together can still be numbered in 31 bits.
inline constexpr std::size_t largest_count = 1'000'000'000;

/// They order by source, then label, then target.
struct Transition {
  std::uint32_t source;
  std::uint32_t label;
  std::uint32_t target;

  // nvcc does not define the one that the next line implies.
  friend constexpr bool operator==(const Transition&, const Transition&) = default;
  friend constexpr auto operator<=>(const Transition&, const Transition&) = default;
};

/// A labelled transition system. One without states has no initial state either.
struct System {
  std::uint32_t states = 0;
  std::uint32_t initial = 0;
  std::vector<std::string> labels{};  ///< Distinct, and in the order of their bytes.
  RawVector<Transition> transitions{};

  /// Puts the labels in their order, makes one of equals, and renumbers the transitions to suit.
  void sort_labels();
  /// Throws if it refers to a state or a label that it does not have.
  void check() const;

  friend bool operator==(const System&, const System&) = default;
};

/// Both in one, with the second's states after the first's. Labels with the same text become one, and so do
/// multi-actions that differ only in their order, such as `a|b` and `b|a`.
[[nodiscard]] System disjoint_union(const System& first, const System& second);
/// Another name for `disjoint_union`.
[[nodiscard]] inline System side_by_side(const System& first, const System& second) {
  return disjoint_union(first, second);
}

/// Gives each pair of a state and a label that leaves it a slot: `mark_offset[source] + order[transition]`.
struct Marks {
  RawVector<Transition> transitions;  ///< Sorted.
  RawVector<std::uint32_t> order;     ///< The rank of each one's label among those of its source.
  RawVector<std::uint32_t> mark_count;
  RawVector<std::uint32_t> mark_offset;

  [[nodiscard]] std::size_t length() const {
    return mark_count.empty() ? 0 : std::size_t{mark_offset.back()} + mark_count.back();
  }
  [[nodiscard]] std::uint32_t slot_of(std::size_t index) const {
    return mark_offset[transitions[index].source] + order[index];
  }
};

/// Three jobs that each request a lock, enter, and leave. No label says which job, so their symmetry reduces.
[[nodiscard]] System sample_system();

}  // namespace urchin::lts
