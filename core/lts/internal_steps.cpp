#include "core/lts/internal_steps.hpp"

#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::lts {

using std::uint32_t;

// Tarjan's algorithm, with a stack of its own.
std::vector<uint32_t> internal_components(const Outgoing& steps, uint32_t internal,
                                          const Progress& progress) {
  constexpr uint32_t none = 0xFFFFFFFF;
  struct Frame {
    uint32_t state;
    uint32_t visit;
    std::span<const Transition> left;
  };
  std::vector<uint32_t> components(steps.states(), none);
  std::vector<uint32_t> earliest(steps.states(), none);  // visit among the open states that each reaches
  std::vector<uint32_t> open;
  std::vector<Frame> frames;
  uint32_t visits = 0;
  uint32_t found = 0;
  const auto enter = [&](uint32_t state) {
    if (visits % 4096 == 0) progress.throw_if_cancelled();
    earliest[state] = visits;
    open.push_back(state);
    frames.push_back({state, visits++, steps.from(state, internal)});
  };
  for (uint32_t root = 0; root < steps.states(); ++root) {
    if (earliest[root] == none) enter(root);
    while (!frames.empty()) {
      Frame& frame = frames.back();
      if (frame.left.empty()) {
        if (earliest[frame.state] == frame.visit) {
          for (; components[frame.state] == none; open.pop_back()) components[open.back()] = found;
          ++found;
        }
        frames.pop_back();
      } else if (const uint32_t target = frame.left.front().target; earliest[target] == none) {
        enter(target);
      } else {
        if (components[target] == none)
          earliest[frame.state] = std::min(earliest[frame.state], earliest[target]);
        frame.left = frame.left.subspan(1);
      }
    }
  }
  return components;
}

std::vector<uint32_t> bottom_up_order(const Outgoing& steps, uint32_t internal, const Progress& progress) {
  const std::vector<uint32_t> components = internal_components(steps, internal, progress);
  std::vector<uint32_t> order(components.size());
  for (uint32_t state = 0; state < components.size(); ++state) order[components[state]] = state;
  return order;
}

RawVector<uint32_t> least_of_each(std::span<const uint32_t> numbers) {
  std::vector<uint32_t> least(numbers.size());
  for (auto state = static_cast<uint32_t>(numbers.size()); state-- > 0;) least[numbers[state]] = state;
  RawVector<uint32_t> by_state(numbers.size());
  std::ranges::transform(numbers, by_state.begin(), [&least](uint32_t number) { return least[number]; });
  return by_state;
}

System saturated(const System& system, uint32_t internal, const Progress& progress) {
  using Moves = std::vector<std::pair<uint32_t, uint32_t>>;  // a label and a target
  const Outgoing steps(system.transitions, system.states);
  const std::vector<uint32_t> order = bottom_up_order(steps, internal, progress);
  std::vector<Moves> silent(system.states);
  std::vector<Moves> visible(system.states);
  std::size_t count = 0;
  const auto inherit = [&](std::vector<Moves>& all, uint32_t state) {
    progress.throw_if_cancelled();
    Moves& moves = all[state];
    std::ranges::sort(moves);
    moves.erase(std::ranges::unique(moves).begin(), moves.end());
    for (const Transition& step : steps.from(state, internal)) {
      Moves both;
      std::ranges::set_union(moves, all[step.target], std::back_inserter(both));
      moves = std::move(both);
    }
    moves.shrink_to_fit();
    count += moves.size();
    if (count > most_weak_steps) {
      throw Error("weak bisimilarity would need more than " + counted(most_weak_steps, "transition") +
                  " here; branching bisimilarity has no such limit");
    }
  };
  for (const uint32_t state : order) {
    silent[state] = {{internal, state}};
    inherit(silent, state);
  }
  for (const uint32_t state : order) {
    for (const Transition& step : steps.from(state)) {
      if (step.label == internal) continue;
      for (const auto& move : silent[step.target]) visible[state].emplace_back(step.label, move.second);
    }
    inherit(visible, state);
  }
  System result{system.states, system.initial, system.labels};
  require_host_memory(count, sizeof(Transition), "weak bisimilarity");
  result.transitions.reserve(count);
  for (uint32_t state = 0; state < system.states; ++state) {
    Moves both;
    std::ranges::merge(std::exchange(silent[state], {}), std::exchange(visible[state], {}),
                       std::back_inserter(both));
    for (const auto& [label, target] : both) result.transitions.push_back({state, label, target});
  }
  return result;
}

}  // namespace urchin::lts
