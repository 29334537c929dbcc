#include <format>
#include <iostream>
#include <memory>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/cli/commands.hpp"
#include "app/cli/crewed_job.hpp"
#include "app/cli/options.hpp"
#include "app/cli/summary.hpp"
#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/lts/aut_reader.hpp"
#include "core/lts/writers.hpp"
#include "core/text.hpp"
#include "gpu/lts/comparison.hpp"
#include "gpu/lts/reduction.hpp"

namespace urchin::cli {
namespace {

constexpr int exit_for_no = 3;

struct LtsRequest {
  std::string input;
  std::string other;
  std::string output;
  std::string classes;
  lts::Equivalence equivalence = lts::Equivalence::strong;
  std::vector<std::string> hidden;
  std::optional<std::string> action;  ///< That a trace is to end with.
  Placement placement;
  bool json = false;
};

lts::System read_system(CrewedJob& job, const std::string& path) {
  return job.progress().stage("read", [&] { return lts::read_aut(path, job.progress()); });
}

std::string size_text(const lts::System& system) {
  std::vector<std::uint8_t> is_used(system.labels.size());  // a quotient may have lost its internal steps
  for (const lts::Transition& step : system.transitions) is_used[step.label] = 1;
  return std::format("{}, {}, {}", counted(system.states, "state"),
                     counted(system.transitions.size(), "transition"),
                     counted(static_cast<std::size_t>(std::ranges::count(is_used, 1)), "label"));
}

nlohmann::ordered_json size_json(const std::string& path, const lts::System& system) {
  return {{"input", path},
          {"states", system.states},
          {"transitions", system.transitions.size()},
          {"labels", system.labels.size()}};
}

nlohmann::ordered_json method_json(const LtsRequest& request) {
  return {{"equivalence", name_of(request.equivalence).word}, {"hidden", request.hidden}};
}

nlohmann::ordered_json trace_json(const lts::Trace& trace) {
  auto steps = nlohmann::ordered_json::array();
  for (const lts::Step& step : trace)
    steps.push_back({step.source, lts::spelt_out(step.label, false), step.target});
  return steps;
}

void print_trace(const lts::Trace& trace) {
  for (const lts::Step& step : trace)
    print_line("", std::format("{} → {}  {}", step.source, step.target, lts::spelt_out(step.label, true)));
}

nlohmann::ordered_json difference_json(const lts::Difference& difference) {
  nlohmann::ordered_json trace;
  for (const std::string& label : difference.trace) trace.push_back(lts::spelt_out(label, false));
  return {{"holds_for", difference.holder == 0 ? "a" : "b"},
          {"trace", trace},
          {"formula", difference.text},
          {"path_a", trace_json(difference.paths[0])},
          {"path_b", trace_json(difference.paths[1])}};
}

/// The summary with the arrays after it, one to a line. As JSON values they would take several times the
/// memory.
void print_with_marks(const nlohmann::ordered_json& summary, const lts::System& system,
                      const lts::Marks& marks, const Progress& progress) {
  std::vector<std::string> labels;
  labels.reserve(system.labels.size());
  for (const std::string& label : system.labels)
    labels.push_back(nlohmann::json(lts::spelt_out(label, false)).dump());
  std::string text = summary.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
  text.resize(text.rfind('\n'));
  const auto add_array = [&](std::string_view key, const auto& values, const auto& spell) {
    text += std::format(",\n  \"{}\": [", key);
    for (std::size_t index = 0; index < values.size(); ++index) {
      text += (index > 0 ? "," : "") + spell(values[index]);
      if (text.size() < std::size_t{1} << 20U) continue;
      progress.throw_if_cancelled();
      std::cout << std::exchange(text, {});
    }
    text += ']';
  };
  const auto number = [](std::uint32_t value) { return std::to_string(value); };
  add_array("sorted_transitions", marks.transitions, [&](const lts::Transition& step) {
    return std::format("[{},{},{}]", step.source, labels[step.label], step.target);
  });
  add_array("order", marks.order, number);
  add_array("mark_count", marks.mark_count, number);
  add_array("mark_offset", marks.mark_offset, number);
  std::cout << text << "\n}\n";
  require_printed();
}

void run_lts_marks(const LtsRequest& request) {
  CrewedJob job(request.placement);
  const lts::System system = read_system(job, request.input);
  gpu::Device& device = job.crew().device(0);
  const lts::Marks marks =
      about_file(request.input, [&] { return compute_marks(device, system, job.progress()); });
  const JobReport report = job.finish({});
  if (request.json) {
    nlohmann::ordered_json summary = size_json(request.input, system);
    summary["marks_length"] = marks.length();
    report.add_to(summary);
    print_with_marks(summary, system, marks, job.progress());
    return;
  }
  print_line("system", size_text(system));
  print_line("marks", counted(marks.length(), "slot") + "; --json lists them");
  print_line("deadlocks", grouped(static_cast<std::size_t>(std::ranges::count(marks.mark_count, 0U))));
  report.print();
}

void run_lts_reduce(const LtsRequest& request) {
  CrewedJob job(request.placement);
  static_cast<void>(lts::system_format_of(request.output));
  for (const std::string& written : {request.output, request.classes}) require_apart(written, request.input);
  if (!request.classes.empty() && extension_of(request.classes) != ".csv")
    throw FileError(request.classes, "classes are written as .csv");
  OutputFile output(request.output);
  const auto classes = request.classes.empty() ? nullptr : std::make_unique<OutputFile>(request.classes);
  lts::System system = read_system(job, request.input);
  gpu::Device& device = job.crew().device(0);
  const lts::Reduction reduction = about_file(request.input, [&] {
    lts::hide(std::array{&system}, request.hidden);
    return reduce(device, system, request.equivalence, job.progress());
  });
  job.progress().stage("write", [&] {
    write_system(output, reduction.quotient, job.progress());
    if (classes) lts::write_classes(*classes, reduction.classes, job.progress());
    commit_together({&output, classes.get()}, job.progress());
  });

  const JobReport report = job.finish({});
  if (request.json) {
    nlohmann::ordered_json summary = size_json(request.input, system);
    summary.update({{"output", request.output},
                    {"classes", reduction.quotient.states},
                    {"quotient_transitions", reduction.quotient.transitions.size()},
                    {"rounds", reduction.rounds},
                    {"split_on_host", reduction.split_on_host}});
    summary.update(method_json(request));
    summary["outputs"] = outputs_json({request.output, request.classes});
    report.add_to(summary);
    print_json(summary);
    return;
  }
  print_line("wrote", request.output + (classes ? " and " + request.classes : ""));
  print_line("system", size_text(system));
  print_line("equivalence", std::string(name_of(request.equivalence).word));
  print_line("quotient", size_text(reduction.quotient));
  print_line("refinement", counted(reduction.rounds, "round") +
                               (reduction.split_on_host ? ", and then block by block on the CPU" : ""));
  report.print();
}

void run_lts_compare(const LtsRequest& request) {
  CrewedJob job(request.placement);
  lts::System first = read_system(job, request.input);
  lts::System second = read_system(job, request.other);
  lts::hide(std::array{&first, &second}, request.hidden);
  const lts::Comparison comparison =
      compare(job.crew().device(0), first, second, request.equivalence, job.progress());
  const std::optional<lts::Difference>& difference = comparison.difference;
  const JobReport report = job.finish({});
  if (request.json) {
    nlohmann::ordered_json summary{{"bisimilar", comparison.equivalent},
                                   {"a", size_json(request.input, first)},
                                   {"b", size_json(request.other, second)},
                                   {"difference", difference ? difference_json(*difference) : nullptr}};
    summary.update(method_json(request));
    report.add_to(summary);
    print_json(summary);
  } else {
    print_line("verdict", comparison.equivalent ? "bisimilar" : "not bisimilar");
    print_line("equivalence", std::string(name_of(request.equivalence).word));
    print_line("A", size_text(first));
    print_line("B", size_text(second));
    if (!comparison.equivalent) print_line("why", verdict_of(comparison, {"A", "B"}));
    if (difference && difference->formula) print_line("", difference->text);
    if (difference && !difference->formula) print_trace(difference->paths.at(difference->holder));
    report.print();
  }
  if (!comparison.equivalent) throw CLI::RuntimeError(exit_for_no);
}

void run_lts_trace(const LtsRequest& request) {
  CrewedJob job(request.placement);
  const lts::System system = read_system(job, request.input);
  gpu::Device& device = job.crew().device(0);
  const std::optional<lts::Trace> trace = about_file(request.input, [&] {
    const lts::Marks marks = compute_marks(device, system, job.progress());
    return job.progress().stage("search", [&] {
      const lts::Outgoing steps(marks.transitions, system.states);
      return request.action ? lts::trace_to_action({system, steps}, *request.action, job.progress())
                            : lts::trace_to_deadlock({system, steps}, job.progress());
    });
  });
  const JobReport report = job.finish({});
  if (request.json) {
    nlohmann::ordered_json summary = size_json(request.input, system);
    summary.update({{"found", trace.has_value()}, {"trace", trace ? trace_json(*trace) : nullptr}});
    report.add_to(summary);
    print_json(summary);
  } else {
    const std::string goal = request.action ? printable(*request.action) : "a deadlock";
    print_line("system", size_text(system));
    print_line("trace", trace ? counted(trace->size(), "step") + " to " + goal : "none leads to " + goal);
    if (trace) print_trace(*trace);
    report.print();
  }
  if (!trace) throw CLI::RuntimeError(exit_for_no);
}

void add_method_options(CLI::App& command, LtsRequest& request) {
  add_parameter(command, equivalence_parameter(request.equivalence));
  add_parsed_option(command, "--hide", "LABELS", std::string(lts::hide_help),
                    [&request](std::string_view list) {
                      std::ranges::move(lts::action_names(list), std::back_inserter(request.hidden));
                    })
      ->take_all();
}

}  // namespace

void add_lts_command(CLI::App& program) {
  const auto request = std::make_shared<LtsRequest>();
  CLI::App& parent = *program.add_subcommand(
      "lts", "Labelled transition systems: reduce and compare them by bisimulation, and find traces");
  parent.require_subcommand(1);
  const auto add = [&](const char* name, const char* help, const char* input,
                       void (*run)(const LtsRequest&)) -> CLI::App& {
    CLI::App& command = *parent.add_subcommand(name, help);
    command.add_option(input, request->input, "An Aldebaran .aut file")->required()->type_name("");
    add_parameter(command, backend_parameter(request->placement.backend));
    add_json_flag(command, request->json);
    return *command.callback([request, run] { run(*request); });
  };
  add("marks", "Sort the transitions, and give each state's labels their slots", "IN", run_lts_marks);
  CLI::App& reduce =
      add("reduce", "Write the quotient under the coarsest bisimulation, unreachable states included", "IN",
          run_lts_reduce);
  reduce.add_option("-o,--output", request->output, "The quotient, as .aut or .dot")
      ->required()
      ->type_name("OUT");
  reduce.add_option("--classes", request->classes, "Also write state,class for each state")
      ->type_name("OUT.csv");
  add_method_options(reduce, *request);
  CLI::App& compare =
      add("compare", "Exit with 0 if two systems are bisimilar; else say why, and exit with 3", "A",
          run_lts_compare);
  compare.add_option("B", request->other, "Another")->required()->type_name("");
  add_method_options(compare, *request);
  add("trace", "Give a shortest trace to a deadlock, or exit with 3 if there is none", "IN", run_lts_trace)
      .add_option("--to", request->action, "End with this label or action instead")
      ->type_name("LABEL");
}

}  // namespace urchin::cli
