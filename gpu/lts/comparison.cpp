#include "gpu/lts/comparison.hpp"

#include <format>

#include "core/lts/distinction.hpp"
#include "gpu/lts/reduction.hpp"

namespace urchin::lts {

Comparison compare(gpu::Device& device, const System& first, const System& second, Equivalence equivalence,
                   Progress& progress) {
  if (first.states == 0 || second.states == 0) return {first.states == second.states};
  const System both = disjoint_union(first, second);
  const Reduction reduction = reduce(device, both, equivalence, progress);
  const std::array starts{first.initial, first.states + second.initial};
  const std::array classes{reduction.classes[starts[0]], reduction.classes[starts[1]]};
  if (classes[0] == classes[1]) return {true};
  std::optional<Distinction> found = progress.stage("explain", [&] {
    const std::optional<Distinction> trace =
        distinguishing_trace(reduction.quotient, equivalence, classes, progress);
    return trace ? trace : distinguishing_formula(reduction.quotient, equivalence, classes, progress);
  });
  if (!found) return {};

  Difference difference{found->holder, {}, std::move(found->formula), {}, {}};
  if (!difference.formula) {
    for (const std::uint32_t label : found->plays.at(found->holder).labels)
      difference.trace.push_back(both.labels[label]);
  }
  difference.text =
      difference.formula ? text_of(*difference.formula, equivalence) : text_of(difference.trace, equivalence);
  const Marks marks = compute_marks(device, both, progress);
  const Outgoing steps(marks.transitions, both.states);
  for (std::size_t side = 0; side < 2; ++side) {
    const Distinction::Play& play = found->plays.at(side);
    const auto is_end = [&](std::uint32_t state) {
      return !play.end || reduction.classes[state] == play.end;
    };
    difference.paths.at(side) = trace_along({both, steps}, starts.at(side), play.labels,
                                            equivalence != Equivalence::strong, is_end, progress);
  }
  for (Step& step : difference.paths[1]) {
    step.source -= first.states;
    step.target -= first.states;
  }
  return {false, std::move(difference)};
}

std::string verdict_of(const Comparison& comparison, const std::array<std::string, 2>& names) {
  if (comparison.equivalent) return std::format("{} and {} are bisimilar.", names[0], names[1]);
  if (!comparison.difference)
    return std::format("{} and {} differ, but no short trace or formula was found that shows how.", names[0],
                       names[1]);
  const std::size_t holder = comparison.difference->holder;
  return comparison.difference->formula ? std::format("This formula holds for {}, and not for {}.",
                                                      names.at(holder), names.at(1 - holder))
                                        : std::format("{} can take these steps, and {} cannot take the last.",
                                                      names.at(holder), names.at(1 - holder));
}

}  // namespace urchin::lts
