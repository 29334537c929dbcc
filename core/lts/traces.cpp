#include "core/lts/traces.hpp"

#include <unordered_set>

#include "core/error.hpp"
#include "core/lts/equivalence.hpp"
#include "core/text.hpp"

namespace urchin::lts {
namespace {

using std::uint32_t;

/// Breadth first, over pairs of a state and a phase that starts at 0. `next(phase, label)` gives the phase
/// after a step, or nothing if it may not be taken.
template <class Next, class IsEnd>
std::optional<Trace> shortest_trace(const Walkable& graph, uint32_t start, const Next& next,
                                    const IsEnd& is_end, const Progress& progress) {
  struct Arrival {
    const Transition* step;
    std::size_t before;
    uint32_t phase;
  };
  if (graph.steps.states() == 0) return std::nullopt;
  std::vector<bool> seen_first(graph.steps.states());  // most searches stay in the first phase
  std::unordered_set<std::uint64_t> seen_later;
  const auto is_new = [&](uint32_t state, uint32_t phase) {
    if (phase > 0) return seen_later.insert(std::uint64_t{phase} << 32U | state).second;
    const bool was_seen = seen_first[state];
    seen_first[state] = true;
    return !was_seen;
  };
  const Transition entry{start, 0, start};
  std::vector<Arrival> arrivals{{&entry, 0, 0}};
  seen_first[start] = true;
  for (std::size_t done = 0; done < arrivals.size(); ++done) {
    progress.throw_if_cancelled();
    const Arrival here = arrivals[done];
    if (is_end(here.step->target, here.phase)) {
      Trace trace;
      for (std::size_t place = done; place > 0; place = arrivals[place].before) {
        const Transition& step = *arrivals[place].step;
        trace.push_back({step.source, graph.system.labels[step.label], step.target});
      }
      std::ranges::reverse(trace);
      return trace;
    }
    for (const Transition& step : graph.steps.from(here.step->target)) {
      const std::optional<uint32_t> phase = next(here.phase, step.label);
      if (phase && is_new(step.target, *phase)) arrivals.push_back({&step, done, *phase});
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Trace> trace_to_deadlock(const Walkable& graph, const Progress& progress) {
  return shortest_trace(
      graph, graph.system.initial, [](uint32_t phase, uint32_t /*label*/) { return std::optional(phase); },
      [&](uint32_t state, uint32_t /*phase*/) { return graph.steps.from(state).empty(); }, progress);
}

std::optional<Trace> trace_to_action(const Walkable& graph, std::string_view name, const Progress& progress) {
  std::vector<uint32_t> is_wanted;
  is_wanted.reserve(graph.system.labels.size());
  for (const std::string& label : graph.system.labels) is_wanted.push_back(has_action(label, name) ? 1 : 0);
  if (std::ranges::count(is_wanted, 1U) == 0) throw Error("there is no action " + excerpt(name));
  return shortest_trace(
      graph, graph.system.initial,
      [&](uint32_t /*phase*/, uint32_t label) { return std::optional(is_wanted[label]); },
      [](uint32_t /*state*/, uint32_t phase) { return phase == 1; }, progress);
}

Trace trace_along(const Walkable& graph, uint32_t start, std::span<const uint32_t> labels,
                  bool skips_internal, const std::function<bool(uint32_t)>& is_end,
                  const Progress& progress) {
  const auto next = [&](uint32_t done, uint32_t label) -> std::optional<uint32_t> {
    if (skips_internal && is_internal(graph.system.labels[label])) return done;
    return done < labels.size() && label == labels[done] ? std::optional(done + 1) : std::nullopt;
  };
  std::optional<Trace> trace = shortest_trace(
      graph, start, next,
      [&](uint32_t state, uint32_t done) { return done == labels.size() && is_end(state); }, progress);
  if (!trace) throw Error("a trace of the quotient is not one of the system");
  return std::move(*trace);
}

}  // namespace urchin::lts
