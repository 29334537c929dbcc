#include "core/lts/system.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/lts/multi_actions.hpp"

namespace urchin::lts {
namespace {

/// Copies `from` to `to`, with the labels' numbers in `sorted`, and the states moved by `shift`.
void renumber(const System& from, const std::vector<std::string>& sorted, std::uint32_t shift,
              std::span<Transition> to) {
  std::vector<std::uint32_t> numbers(from.labels.size());
  tbb::parallel_for(std::size_t{0}, numbers.size(), [&](std::size_t label) {
    numbers[label] =
        static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, from.labels[label]) - sorted.begin());
  });
  tbb::parallel_for(std::size_t{0}, from.transitions.size(), [&](std::size_t index) {
    const Transition step = from.transitions[index];
    to[index] = {step.source + shift, numbers[step.label], step.target + shift};
  });
}

}  // namespace

void System::sort_labels() {
  std::vector<std::string> sorted = labels;
  std::ranges::sort(sorted);
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  renumber(*this, sorted, 0, transitions);
  labels = std::move(sorted);
}

void System::check() const {
  const auto refuse = [] { throw Error("the system refers to a state or a label that it does not have"); };
  if (initial >= std::max(states, 1U)) refuse();
  tbb::parallel_for(std::size_t{0}, transitions.size(), [&](std::size_t index) {
    const Transition step = transitions[index];
    if (step.source >= states || step.target >= states || step.label >= labels.size()) refuse();
  });
}

System disjoint_union(const System& first, const System& second) {
  System both{first.states + second.states, first.initial};
  std::ranges::set_union(first.labels, second.labels, std::back_inserter(both.labels));
  both.transitions.resize(first.transitions.size() + second.transitions.size());
  renumber(first, both.labels, 0, both.transitions);
  renumber(second, both.labels, first.states, std::span(both.transitions).last(second.transitions.size()));
  merge_multi_actions(both);
  return both;
}

System sample_system() {
  using Phases = std::array<std::uint32_t, 3>;  // a job's phase is the label of its next step
  constexpr std::uint32_t entering = 1;
  constexpr std::uint32_t inside = 2;
  System system{.labels = {"request", "enter", "leave"}};
  std::vector<Phases> states{Phases{}};
  for (std::uint32_t state = 0; state < states.size(); ++state) {
    for (std::size_t job = 0; job < Phases().size(); ++job) {
      Phases next = states[state];
      const std::uint32_t label = next.at(job);
      if (label == entering && std::ranges::count(next, inside) > 0) continue;
      next.at(job) = (label + 1) % 3;
      const auto target = static_cast<std::uint32_t>(std::ranges::find(states, next) - states.begin());
      if (target == states.size()) states.push_back(next);
      system.transitions.push_back({state, label, target});
    }
  }
  system.states = static_cast<std::uint32_t>(states.size());
  system.sort_labels();
  return system;
}

}  // namespace urchin::lts
