#include "app/cli/survey_step.hpp"

#include <iostream>

#include <CLI/CLI.hpp>

#include "app/cli/cluster.hpp"
#include "app/cli/summary.hpp"
#include "core/io/standard_stream.hpp"
#include "core/project/project_file.hpp"
#include "gpu/survey/job.hpp"
#include "gpu/survey/scratch_folder.hpp"

namespace urchin::cli {
namespace {

/// With its reference, and no other files yet.
survey::Request survey_request_of(const OperationRequest& request, const project::Call& call) {
  survey::Request own{std::string(call.declaration->name), call.arguments, {}, request.reading,
                      request.reading_of_reference(),      request.writing};
  if (call.declaration->takes_reference) own.add_reference(request.reference);
  return own;
}

survey::Outcome run_survey(const OperationRequest& request, const project::Call& call, survey::Request own,
                           const std::string& destination, CrewedJob& job) {
  survey::Setting setting{destination, request.scratch, request.placement.memory_budget};
  std::optional<Cluster> cluster;
  if (!request.scheduler.empty()) {
    setting.scheduler = std::ref(cluster.emplace(request.scheduler, request.placement));
  } else if (call.declaration->uses_device) {
    setting.crew = &job.crew();
  }
  try {
    return survey::run(std::move(own), setting, job.progress());
  } catch (const Cancelled&) {
    job.erase_bar();
    print_notes({"The finished tiles are kept in a hidden folder, and the same command goes on from them."});
    throw;
  }
}

/// Each note once, with the files that it is about.
Notes notes_on_files(const survey::Outcome& outcome) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const survey::FileOutcome& own : outcome.files) {
    for (const std::string& note : own.failure.empty() ? own.notes : Notes()) {
      auto group = std::ranges::find_if(groups, [&note](const auto& other) { return other.first == note; });
      if (group == groups.end()) group = groups.insert(group, {note, {}});
      group->second.push_back(own.file.input);
    }
  }
  Notes notes;
  for (const auto& [note, paths] : groups)
    add_notes_about(paths.front() + (paths.size() > 1 ? " and " + counted(paths.size() - 1, "other") : ""),
                    {note}, notes);
  return notes;
}

}  // namespace

void add_survey_options(CLI::App& command, OperationRequest& request) {
  command.add_flag("--as-one", request.as_one,
                   "Take the inputs as tiles of one survey. Each is written to DIR with its own rows, "
                   "fields, header and format");
  command
      .add_option("--scratch", request.scratch,
                  "Where work in tiles keeps its results until it is done; by default beside the output")
      ->type_name("DIR");
  command
      .add_option("--scheduler", request.scheduler,
                  "Work in tiles on the Dask cluster whose scheduler is there, as in tcp://head:8786")
      ->type_name("ADDRESS");
}

void take_survey_step(const OperationRequest& request, const project::Call& call) {
  if (request.folder.empty()) throw CLI::ValidationError("--as-one", "requires --out-dir");
  if (!request.item.empty() || !request.reference_item.empty() ||
      project::is_project_file(request.reference) ||
      std::ranges::any_of(request.inputs, project::is_project_file))
    throw CLI::ValidationError("--as-one", "takes files of points, and no project or item of one");
  CrewedJob job(request.placement, call.declaration->uses_device && request.scheduler.empty());
  survey::Request own = survey_request_of(request, call);
  own.add_inputs({request.inputs.begin(), request.inputs.end()}, request.folder);
  make_folder(request.folder);
  survey::Outcome outcome = run_survey(request, call, std::move(own), request.folder, job);
  JobReport report = job.finish(outcome.notes);

  std::size_t written = 0;
  for (const survey::FileOutcome& file : outcome.files) {
    if (!file.failure.empty()) std::cerr << "urchin-cli: " << file.failure << '\n';
    written += file.failure.empty() && file.rows.written > 0 ? 1U : 0U;
  }
  if (request.json) {
    project::Json figures;
    report.add_to(figures);
    print_json(outcome.summaries(figures));
  } else {
    Summary summary{{}, {{"wrote", counted(written, "file") + " in " + request.folder}}, std::move(report)};
    if (const auto columns = outcome.files.front().source_columns; columns[0] > 0)
      summary.name_columns({.source_columns = columns});
    std::ranges::move(outcome.findings, std::back_inserter(summary.lines));
    std::ranges::move(notes_on_files(outcome), std::back_inserter(summary.report.notes));
    summary.print(false);
  }
  if (outcome.failures() > 0)
    throw Error(grouped(outcome.failures()) + " of " + counted(outcome.files.size(), "file") + " failed");
}

std::optional<Summary> take_step_in_tiles(const OperationRequest& request, const project::Call& call,
                                          const Task& task, CrewedJob& job) {
  const std::string& input = task.inputs.front();
  const auto is_plain_file = [](const std::string& path) {
    return !is_standard_stream(path) && !project::is_project_file(path);
  };
  const bool is_possible =
      call.declaration->runs_in_tiles && request.graphs.empty() && request.item.empty() &&
      request.reference_item.empty() &&
      std::ranges::all_of(std::array{input, task.output, request.reference}, is_plain_file);
  if (!is_possible && !request.scheduler.empty())
    throw CLI::ValidationError("--scheduler",
                               "takes files of points, and no project, graph or standard stream");
  if (!is_possible) return std::nullopt;
  survey::Request own = survey_request_of(request, call);
  for (const survey::File& reference : own.files) require_apart(task.output, reference.input);
  own.files.push_back({input, task.output});
  const bool is_asked = !request.scheduler.empty() || std::filesystem::is_directory(request.reference);
  if (!is_asked && !survey::needs_tiles(own, request.placement.memory_budget,
                                        [&job]() -> const gpu::Crew& { return job.crew(); })) {
    survey::remove_stale_scratch(task.output);
    return std::nullopt;
  }

  const survey::Outcome outcome = run_survey(request, call, std::move(own), task.output, job);
  if (outcome.files.front().rows.written == 0) throw FileError(input, "no point is left");
  Notes notes = outcome.files.front().notes;
  std::ranges::copy(outcome.notes, std::back_inserter(notes));
  Summary summary{call.declaration->takes_reference
                      ? project::Json{{"reference", request.reference}, {"query", input}}
                      : project::Json{{"input", input}},
                  {{"wrote", task.output}},
                  job.finish(std::move(notes))};
  summary.json["output"] = task.output;
  summary.name_columns({.source_columns = outcome.files.front().source_columns});
  summary.json.update(outcome.summary);
  summary.json["resumed_tasks"] = outcome.resumed_tasks;
  std::ranges::copy(outcome.findings, std::back_inserter(summary.lines));
  return summary;
}

}  // namespace urchin::cli
