#include <memory>

#include <CLI/CLI.hpp>

#include "app/cli/cloud_options.hpp"
#include "app/cli/options.hpp"
#include "app/cli/project_io.hpp"
#include "app/cli/summary.hpp"
#include "app/cli/terminal_job.hpp"
#include "core/text.hpp"
#include "gpu/project/perform.hpp"

namespace urchin::cli {
namespace {

struct Conversion {
  std::vector<std::string> inputs;
  std::string output;
  std::string item;
  cloud::ReadOptions reading;
  cloud::WriteOptions writing;
  bool json = false;
};

void keep_only(project::ItemId kept, project::Project& project, Progress& progress) {
  project::Context context{progress, {}};
  for (const auto& item : std::vector(project.items)) {
    if (item->id != kept) project = perform(project, project::call_of("remove"), {item->id}, context).project;
  }
}

void convert(const Conversion& request) {
  if (request.inputs.size() > 1 && !project::is_project_file(request.output))
    throw CLI::ValidationError("--output", "takes one input, unless it is a project");
  for (const std::string& input : request.inputs) {
    if (!request.item.empty() && project::is_project_file(input) && same_file(input, request.output))
      throw FileError(request.output, "the output would replace the project, and lose its other clouds");
  }
  require_format_in_use(request.output, request.writing);
  TerminalJob job;
  Progress& progress = job.progress();
  Notes notes;
  Destination destination(request.output, request.writing);
  project::SavedProject saved =
      progress.stage("read", [&] { return read_inputs(request.inputs, request.reading, progress, notes); });
  project::Project& project = saved.project;
  const project::Item* item = nullptr;
  if (!destination.is_project() || !request.item.empty())
    item = about_file(request.inputs.front(), [&] { return &project.choose(request.item); });
  if (destination.is_project() && item != nullptr) keep_only(item->id, project, progress);
  progress.stage("write",
                 [&] { commit_together({&destination.fill(saved, item, progress, notes)}, progress); });
  job.erase_bar();

  std::size_t points = 0;
  for (const auto& written : project.items)
    points += item == nullptr || item == written.get() ? written->kept_rows() : 0;
  const cloud::PointCloud& first =
      project.items.empty() ? cloud::PointCloud() : project.items.front()->header;
  const bool is_table = !source_columns_text(first).empty();
  if (request.json) {
    project::Json json{{"input", request.inputs.front()},
                       {"inputs", request.inputs},
                       {"output", request.output},
                       {"outputs", outputs_json({request.output})},
                       {"points", points}};
    if (is_table) json["columns"] = json_of_source_columns(first);
    json["notes"] = notes;
    print_json(json);
    return;
  }
  print_line("wrote", request.output);
  for (const auto& read : project.items) {
    if (const std::string columns = source_columns_text(read->header); !columns.empty())
      print_line("x, y, z", columns + (project.items.size() > 1 ? " of " + printable(read->name) : ""));
  }
  if (item == nullptr) print_line("clouds", grouped(project.items.size()));
  print_line("points", grouped(points));
  print_notes(notes);
}

}  // namespace

void add_convert_command(CLI::App& program) {
  const auto request = std::make_shared<Conversion>();
  CLI::App& command =
      *program.add_subcommand("convert", "Write a cloud in another format, and say what that drops");
  command.add_option("IN", request->inputs, input_help() + ". Several can go into one project")
      ->required()
      ->type_name("");
  add_output_option(command, request->output)->required();
  add_item_option(command, request->item);
  add_reading_options(command, request->reading);
  add_format_option(command, request->writing.format, "The format of standard output");
  add_writing_options(command, request->writing);
  add_json_flag(command, request->json);
  command.callback([request] { convert(*request); });
}

}  // namespace urchin::cli
