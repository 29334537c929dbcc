#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/lts/incoming.hpp"

namespace urchin::lts {

/// A system that can be walked both ways.
struct Graph {
  System system;  ///< Without its transitions, which the marks have.
  Marks marks;
  Incoming incoming;

  Graph(const System& whole, Marks sorted);

  [[nodiscard]] System whole() const {
    return {system.states, system.initial, system.labels, marks.transitions};
  }
  /// A run of `marks.transitions`.
  [[nodiscard]] std::span<const Transition> from(std::uint32_t state) const;
};

/// States in columns by their depth, in units of the least distance between two.
struct Layout {
  static constexpr std::size_t most_states = 1200;
  static constexpr std::size_t most_transitions = 5000;

  struct Node {
    std::uint32_t state;
    int depth;
    float x = 0;
    float y = 0;
    bool has_more = false;  ///< Some of its transitions, in or out, are not drawn.
  };

  /// All the transitions from one node to another.
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
    std::vector<std::uint32_t> labels;
  };

  std::vector<Node> nodes;
  std::vector<Link> links;
  bool is_whole = true;
};

/// All of it from the initial state; or, if that is too much, what lies within a few steps of `centre`, with
/// what leads to it on the left. If it is among the states of a `path`, those around it there are drawn too.
[[nodiscard]] Layout lay_out(const Graph& graph, std::uint32_t centre,
                             std::span<const std::uint32_t> path = {});

}  // namespace urchin::lts
