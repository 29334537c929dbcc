#include "app/cli/batch.hpp"

#include <iostream>
#include <map>

#include <CLI/CLI.hpp>

#include "app/cli/cloud_options.hpp"
#include "app/cli/options.hpp"
#include "app/cli/summary.hpp"
#include "core/error.hpp"
#include "core/project/project_file.hpp"
#include "core/text.hpp"

namespace urchin::cli {
namespace {

/// Names that the user did not choose must not cost a file: neither an input, nor an earlier output.
void require_free_name(const Batch& batch, const Task& task,
                       const std::map<std::string, std::string>& written) {
  const std::string& own = task.inputs.front();
  if (const auto earlier = written.find(task.output); earlier != written.end())
    throw FileError(own, "its output, " + task.output + ", has just been written from " + earlier->second);
  for (const std::string& input : batch.inputs) {
    std::error_code absent;  // not `same_file`, which is too slow for every pair of a large batch
    if (std::filesystem::equivalent(input, task.output, absent))
      throw FileError(own, "its output would replace the input " + input);
  }
}

project::Json json_with_report(const Summary& summary) {
  project::Json json = summary.json;
  summary.report.add_to(json);
  return json;
}

void run_into_folder(const Batch& batch, const std::function<Summary(const Task&)>& run) {
  const Placement& placement = batch.placement;
  if (placement.backend == BackendChoice::cuda || !placement.devices.empty())
    static_cast<void>(gpu::Crew(placement));
  std::error_code failure;
  std::filesystem::create_directories(batch.folder, failure);
  if (failure) throw FileError(batch.folder, "cannot be made a folder: " + failure.message());

  project::Json summaries = project::Json::array();
  std::map<std::string, std::string> written;
  for (const std::string& input : batch.inputs) {
    const Task task{{input},
                    (batch.folder / std::filesystem::path(input).stem()).string() + '.' + batch.format};
    try {
      require_free_name(batch, task, written);
      const Summary summary = run(task);
      written[task.output] = input;
      summaries.push_back(json_with_report(summary));
      if (batch.json) continue;
      summary.print(false);
      std::cout << '\n';
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      std::cerr << "urchin-cli: " << cause_of(error) << '\n';
      summaries.push_back({{"input", input}, {"error", cause_of(error)}});
    }
  }
  if (batch.json) print_json(summaries);
  const std::size_t failures = batch.inputs.size() - written.size();
  if (failures > 0)
    throw Error(grouped(failures) + " of " + counted(batch.inputs.size(), "file") + " failed");
}

}  // namespace

void add_destination_options(CLI::App& command, Batch& batch) {
  CLI::Option* const output = add_output_option(command, batch.output);
  CLI::Option* const folder =
      command.add_option("--out-dir", batch.folder, "A folder for one output for each input, named after it")
          ->type_name("DIR")
          ->excludes(output);
  std::vector<std::string> formats;
  for (const std::string_view extension : cloud::writable_extensions())
    formats.emplace_back(extension.substr(1));
  formats.emplace_back(project::project_extension.substr(1));
  command.add_option("--format", batch.format, "The format of the files in DIR")
      ->check(CLI::IsMember(formats))
      ->type_name("")
      ->capture_default_str()
      ->needs(folder);
}

void add_reading_and_writing_options(CLI::App& command, Batch& batch, bool uses_device) {
  if (uses_device) add_placement_options(command, batch.placement);
  add_item_option(command, batch.item);
  add_columns_option(command, batch.reading);
  add_ascii_flag(command, batch.encoding);
  add_json_flag(command, batch.json);
}

void Summary::print(bool as_json) const {
  if (as_json) {
    print_json(json_with_report(*this));
    return;
  }
  for (const auto& [name, text] : lines) print_line(name, text);
  report.print();
}

void run_batch(const Batch& batch, const std::function<Summary(const Task&)>& run) {
  if (!batch.folder.empty()) {
    run_into_folder(batch, run);
  } else if (batch.output.empty()) {
    throw CLI::RequiredError("--output or --out-dir");
  } else {
    run({batch.inputs, batch.output}).print(batch.json);
  }
}

}  // namespace urchin::cli
