#include "ui/lts/lts_state.hpp"

#include <format>
#include <utility>

#include "core/error.hpp"
#include "core/lts/writers.hpp"
#include "core/text.hpp"
#include "gpu/crew.hpp"
#include "gpu/lts/reduction.hpp"

namespace urchin::ui {
namespace {

std::shared_ptr<const ReducedSystem> reduced_system(const std::shared_ptr<const SystemFile>& file,
                                                    const lts::System& system, const LtsMethod& method,
                                                    gpu::Device& device, Progress& progress) {
  const auto start = std::chrono::steady_clock::now();
  lts::Reduction reduction = reduce(device, system, method.equivalence, progress);
  const double milliseconds = milliseconds_since(start);
  std::vector<std::uint32_t> sizes(reduction.quotient.states);
  std::vector<std::uint32_t> least(reduction.quotient.states);
  for (std::uint32_t state = 0; state < system.states; ++state) {
    if (sizes[reduction.classes[state]]++ == 0) least[reduction.classes[state]] = state;
  }
  return std::make_shared<const ReducedSystem>(
      file, method, lts::Graph(system, compute_marks(device, system, progress)),
      lts::Graph(reduction.quotient, compute_marks(device, reduction.quotient, progress)),
      std::move(reduction.classes), std::move(sizes), std::move(least), device.info(), milliseconds);
}

LtsScene at_end_of_trace(LtsScene scene) {
  const lts::System& system = scene.reduced->system.system;
  scene.side = LtsSide::system;
  scene.chosen = system.states > 0 ? std::optional(system.initial) : std::nullopt;
  if (!scene.trace.steps.empty()) scene.chosen = scene.trace.steps.back().target;
  return laid_out(std::move(scene));
}

}  // namespace

std::vector<std::uint32_t> LtsScene::path() const {
  std::vector<std::uint32_t> states;
  if (!trace.steps.empty()) states.push_back(trace.steps.front().source);
  for (const lts::Step& step : trace.steps) states.push_back(step.target);
  for (std::uint32_t& state : states) state = side == LtsSide::system ? state : reduced->classes[state];
  return states;
}

bool is_sought(std::string_view label, std::string_view sought) {
  return !sought.empty() && lower_case(label).find(lower_case(sought)) != std::string::npos;
}

LtsScene laid_out(LtsScene scene) {
  scene.layout = std::make_shared<const lts::Layout>(
      lay_out(scene.graph(), scene.chosen.value_or(scene.graph().system.initial), scene.path()));
  return scene;
}

LtsScene first_scene(const std::vector<std::shared_ptr<const SystemFile>>& files, const LtsMethod& method,
                     const Placement& placement, Progress& progress) {
  const auto device = gpu::Crew(placement).device(0).shared_from_this();
  std::array<lts::System, 2> systems{files.front()->system,
                                     files.size() > 1 ? files[1]->system : lts::System()};
  lts::hide(std::array{systems.data(), &systems[1]}, method.hidden);
  const auto reduced = [&](std::size_t index) {
    return about_file(files[index]->path, [&] {
      return reduced_system(files[index], systems.at(index), method, *device, progress);
    });
  };
  LtsScene scene{reduced(0)};
  if (files.size() == 1) return at_end_of_trace(std::move(scene));

  scene.other = reduced(1);
  const lts::Comparison comparison = compare(*device, systems[0], systems[1], method.equivalence, progress);
  const auto name_of = [&](std::size_t index) {
    const bool are_namesakes = files[0]->path.filename() == files[1]->path.filename();
    return printable((are_namesakes ? files[index]->path : files[index]->path.filename()).string());
  };
  scene.trace = scene.other_trace = {verdict_of(comparison, {name_of(0), name_of(1)})};
  if (const auto& difference = comparison.difference) {
    if (difference->formula) scene.trace.formula = scene.other_trace.formula = difference->text;
    scene.trace.steps = difference->paths[0];
    scene.other_trace.steps = difference->paths[1];
    if (difference->holder == 1) return swapped(std::move(scene));
  }
  return at_end_of_trace(std::move(scene));
}

LtsScene with_trace_to(LtsScene scene, const std::optional<std::string>& label, const Progress& progress) {
  const lts::Graph& graph = scene.reduced->system;
  const lts::Outgoing steps(graph.marks.transitions, graph.system.states);
  const std::optional<lts::Trace> trace = label
                                              ? lts::trace_to_action({graph.system, steps}, *label, progress)
                                              : lts::trace_to_deadlock({graph.system, steps}, progress);
  const std::string goal = label ? lts::spelt_out(*label, true) : "a deadlock";
  scene.trace = {trace ? std::format("The shortest way to {} has {}.", goal, counted(trace->size(), "step"))
                       : std::format("No way leads from the initial state to {}.", goal),
                 {},
                 trace.value_or(lts::Trace())};
  return at_end_of_trace(std::move(scene));
}

LtsScene swapped(LtsScene scene) {
  std::swap(scene.reduced, scene.other);
  std::swap(scene.trace, scene.other_trace);
  return at_end_of_trace(std::move(scene));
}

}  // namespace urchin::ui
