// A command for each operation, made from its declaration.

#include <CLI/CLI.hpp>

#include "app/cli/adjoining.hpp"
#include "app/cli/cloud_options.hpp"
#include "app/cli/crewed_job.hpp"
#include "app/cli/graph_outputs.hpp"
#include "app/cli/group_step.hpp"
#include "app/cli/match_list.hpp"
#include "app/cli/options.hpp"
#include "app/cli/project_io.hpp"
#include "app/cli/survey_step.hpp"
#include "core/project/contents.hpp"
#include "gpu/project/perform.hpp"

namespace urchin::cli {
namespace {

struct Inputs {
  project::SavedProject saved;
  project::Operands operands;
};

/// Whether the reference is another cloud of the very project that is worked on.
bool shares_project(const OperationRequest& request, const Task& task) {
  return project::is_project_file(request.reference) && same_file(request.reference, task.inputs.front());
}

Inputs read_operands(const OperationRequest& request, const project::Declaration& declaration,
                     const Task& task, const Progress& progress, Notes& notes) {
  const std::string& path = task.inputs.front();
  Notes own;
  Inputs inputs{declaration.takes_reference
                    ? read_cloud_or_table(path, request.reading, "query", task.output, progress, own)
                    : project::read_as_project(path, request.reading, progress, own),
                {.rows = request.rows}};
  const project::Project& project = inputs.saved.project;
  inputs.operands.item = about_file(path, [&] { return project.choose(request.item).id; });
  if (declaration.takes_reference) {
    const bool is_own = shares_project(request, task);
    const project::Project other =
        is_own ? project
               : read_cloud_or_table(request.reference, request.reading_of_reference(), "reference",
                                     task.output, progress, notes)
                     .project;
    const project::ItemId id = about_file(
        request.reference, [&] { return other.choose(request.reference_item, "--reference-item").id; });
    inputs.operands.reference =
        is_own ? other.find(id) : project::outside_project(*other.find(id), request.reference);
  }
  std::ranges::move(own, std::back_inserter(notes));
  return inputs;
}

void require_spare_outputs(const OperationRequest& request, const project::Call& call, const Task& task) {
  if (same_file(task.output, request.reference) && !shares_project(request, task))
    throw FileError(task.output, "the output would replace the reference");
  for (const std::filesystem::path& file : call.files()) {
    require_apart(task.output, file);
    for (const auto& [graph, path] : request.graphs) require_apart(path, file);
  }
}

/// Only several inputs can adjoin, and a file's own sensors leave nothing to infer.
cloud::FiniteBounds box_if_inferred(const OperationRequest& request, const project::Call& call,
                                    const project::Json& summary,
                                    const std::function<cloud::FiniteBounds()>& box) {
  if (request.inputs.size() < 2 || !call.operation->tile_needs().infers_sides) return {};
  return summary.at("signs").is_null() || summary.at("signs").at("basis") != "sensors"
             ? box()
             : cloud::FiniteBounds();
}

Summary take_step(const OperationRequest& request, const project::Call& call, const Task& task) {
  const project::Declaration& declaration = *call.declaration;
  const std::string& input = task.inputs.front();
  CrewedJob job(request.placement, declaration.uses_device && request.scheduler.empty());
  Progress& progress = job.progress();
  require_spare_outputs(request, call, task);
  Destination destination(task.output, request.writing);
  if (std::optional<Summary> summary = take_step_in_tiles(request, call, task, job)) {
    summary->oriented_alone = box_if_inferred(
        request, call, summary->json, [&] { return box_in_pieces(input, request.reading, progress); });
    return std::move(*summary);
  }
  project::Context context{progress, [&job]() -> const gpu::Crew& { return job.crew(); },
                           destination.is_project()};
  GraphOutputs graphs(request, context);

  Notes notes;
  Inputs inputs =
      progress.stage("read", [&] { return read_operands(request, declaration, task, progress, notes); });
  const auto perform = [&] { return project::perform(inputs.saved.project, call, inputs.operands, context); };
  const project::Outcome outcome = declaration.takes_reference ? perform() : about_file(input, perform);
  const project::Step& step = outcome.step();
  const cloud::PointCloud input_header = inputs.saved.project.find(inputs.operands.item)->header;
  std::ranges::copy(step.notes, std::back_inserter(notes));

  inputs.saved.project = outcome.project;
  const project::Item* item =
      outcome.project.find(declaration.adds_result ? step.added : inputs.operands.item).get();
  if (!destination.is_project()) {
    if (item == nullptr) item = &outcome.project.choose("");
    progress.stage("download", [&] { item->bring_to_host(progress); });
  }
  std::vector files{
      progress.stage("write", [&] { return &destination.fill(inputs.saved, item, progress, notes); })};
  graphs.fill(item, files, notes);
  progress.stage("write", [&] { commit_together(files, progress); });

  Summary summary{declaration.takes_reference
                      ? project::Json{{"reference", request.reference}, {"query", input}}
                      : project::Json{{"input", input}},
                  {{"wrote", task.output}},
                  job.finish(std::move(notes))};
  summary.json["output"] = task.output;
  if (inputs.operands.reference) summary.name_columns(inputs.operands.reference->header, true);
  summary.name_columns(input_header);
  summary.json.update(outcome.summary);
  summary.oriented_alone = box_if_inferred(request, call, summary.json, [&] {
    return box_of(project::placed_points(*outcome.project.find(inputs.operands.item)));
  });
  for (const auto& [graph, path] : request.graphs) summary.lines.push_back({"wrote", path});
  std::ranges::copy(step.findings, std::back_inserter(summary.lines));
  return summary;
}

void run_operation(const OperationRequest& request, const project::Declaration& declaration) {
  project::Call call{};
  as_usage("", [&] {
    call = project::call_of(declaration.name, request.arguments);
    validate_graphs(request, call);
  });
  if (request.as_one) {
    take_survey_step(request, call);
    return;
  }
  if (!declaration.takes_several && !request.output.empty() && request.inputs.size() > 1)
    throw CLI::ValidationError("--output", "takes one input; use --out-dir for several");
  Progress progress;
  call.operation->prepare(progress);
  if (declaration.takes_several) {
    take_group_step(request, call);
  } else if (declaration.name == "nearest" && lists_matches(request)) {
    if (!request.scheduler.empty())
      throw CLI::ValidationError("--scheduler", "writes clouds, and no list of matches");
    list_matches(request, call).print(request.json);
  } else {
    run_batch(request, [&](const Task& task) { return take_step(request, call, task); });
  }
}

/// `option` belongs to `unset`, an operation that serves only to check each value as it comes.
void add_operation_option(CLI::App& command, const project::Option& option,
                          const std::shared_ptr<project::Operation>& unset, project::Arguments& arguments) {
  const auto take = [option, unset, &arguments](std::string_view text) {
    option.take(text);
    arguments.push_back({std::string(option.name), std::string(text)});
  };
  if (option.is_switch) {
    command.add_flag_callback(
        "--" + std::string(option.name), [take] { take("yes"); }, std::string(option.help));
    return;
  }
  CLI::Option* const added =
      add_parsed_option(command, "--" + std::string(option.name),
                        option.parameter ? option.parameter->spelling() : std::string(option.form),
                        std::string(option.help), take);
  if (option.parameter && !option.required) added->default_str(option.parameter->text());
  if (option.repeats) added->take_all();
  added->required(option.required);
}

void add_operation_command(CLI::App& program, const project::Declaration& declaration) {
  const auto request = std::make_shared<OperationRequest>();
  CLI::App& command = *program.add_subcommand(std::string(declaration.name), std::string(declaration.help));
  const auto role = [&declaration](std::size_t index) {
    std::string name(declaration.roles.at(index));
    for (char& letter : name) letter = std::toupper(letter, std::locale::classic());
    return name;
  };
  if (declaration.takes_reference)
    command.add_option(role(0), request->reference, input_help())->required()->type_name("");
  command.add_option(declaration.takes_reference ? role(1) : "IN", request->inputs, input_help())
      ->required()
      ->type_name("");
  add_destination_options(command, *request);
  if (declaration.takes_rows) {
    add_parsed_option(command, "--rows", "LIST",
                      "Rows and ranges of rows, counted from 0, as in 0-99,150; or all",
                      [request](std::string_view text) { request->rows = project::RowSet::parse(text); })
        ->required();
  }
  const std::shared_ptr<project::Operation> unset = declaration.make();
  for (const project::Option& option : unset->options())
    add_operation_option(command, option, unset, request->arguments);
  if (declaration.name == "normals") add_graph_options(command, *request);
  if (declaration.runs_in_tiles) add_survey_options(command, *request);
  add_reading_and_writing_options(command, *request);
  if (declaration.takes_reference) {
    command.add_option("--reference-item", request->reference_item, "As --item, for the reference")
        ->type_name("NAME");
    for (const cloud::ReadOption& option : cloud::read_options()) {
      const std::string name(option.name);
      add_parsed_option(
          command, "--reference-" + name, std::string(option.form),
          "As --" + name + ", for the reference alone",
          [request, &option](std::string_view text) { option.take(request->reference_reading, text); });
    }
  }
  if (declaration.name == "nearest") {
    command.footer(
        "Either input may be a .npy table of 1 to 16 columns. An OUT of .csv lists "
        "query,rank,index,distance; any "
        "other is the query with a distance field.");
  }
  command.callback([request, &declaration] { run_operation(*request, declaration); });
}

}  // namespace

void add_operation_commands(CLI::App& program) {
  for (const project::Declaration& declaration : project::catalogue())
    add_operation_command(program, declaration);
}

}  // namespace urchin::cli
