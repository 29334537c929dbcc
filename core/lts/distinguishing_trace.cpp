// Breadth first over the pairs of sets of states that one trace leads to.

#include <map>
#include <set>

#include "core/lts/distinction.hpp"
#include "core/lts/outgoing.hpp"

namespace urchin::lts {
namespace {

using std::uint32_t;
using Sets = std::array<std::set<uint32_t>, 2>;

/// Adds the states that internal steps lead to. This and the next add the steps that they take to `work`.
void close_under(uint32_t internal, const Outgoing& steps, std::set<uint32_t>& set, std::size_t& work) {
  for (std::vector<uint32_t> open(set.begin(), set.end()); !open.empty(); ++work) {
    const uint32_t state = open.back();
    open.pop_back();
    for (const Transition& step : steps.from(state, internal)) {
      if (set.insert(step.target).second) open.push_back(step.target);
    }
  }
}

std::map<uint32_t, Sets> targets_by_label(const Outgoing& steps, const Sets& sources, std::size_t& work) {
  std::map<uint32_t, Sets> by_label;
  for (std::size_t side = 0; side < 2; ++side) {
    for (const uint32_t state : sources.at(side)) {
      work += steps.from(state).size();
      for (const Transition& step : steps.from(state)) by_label[step.label].at(side).insert(step.target);
    }
  }
  return by_label;
}

}  // namespace

std::optional<Distinction> distinguishing_trace(const System& quotient, Equivalence equivalence,
                                                std::array<uint32_t, 2> states, const Progress& progress) {
  struct Arrival {
    const Sets* sets;
    std::size_t before;
    uint32_t label;
  };
  constexpr std::size_t most_work = 4'000'000;
  const Outgoing steps(quotient.transitions, quotient.states);
  const uint32_t internal = internal_label(quotient, equivalence);
  std::size_t work = 0;
  std::set<Sets> seen;
  std::vector<Arrival> arrivals;
  const auto arrive = [&](Sets sets, std::size_t before, uint32_t label) {
    for (std::set<uint32_t>& set : sets) close_under(internal, steps, set, work);
    if (sets[0] == sets[1]) return;
    if (const auto [entry, is_new] = seen.insert(std::move(sets)); is_new)
      arrivals.push_back({&*entry, before, label});
  };
  const auto distinction_at = [&](std::size_t place, std::size_t holder, uint32_t last) {
    Distinction found{holder};
    std::vector<uint32_t>& shared = found.plays.at(1 - holder).labels;
    for (; place > 0; place = arrivals[place].before) shared.push_back(arrivals[place].label);
    std::ranges::reverse(shared);
    found.plays.at(holder).labels = shared;
    found.plays.at(holder).labels.push_back(last);
    return found;
  };

  arrive({{{states[0]}, {states[1]}}}, 0, 0);
  for (std::size_t done = 0; done < arrivals.size() && work < most_work; ++done) {
    progress.throw_if_cancelled();
    std::map<uint32_t, Sets> by_label = targets_by_label(steps, *arrivals[done].sets, work);
    by_label.erase(internal);
    for (auto& [label, sets] : by_label) {
      if (sets[0].empty() || sets[1].empty()) return distinction_at(done, sets[0].empty() ? 1 : 0, label);
      if (work < most_work) arrive(std::move(sets), done, label);
    }
  }
  return std::nullopt;
}

}  // namespace urchin::lts
