#include "app/cli/batch.hpp"

#include <iostream>
#include <map>
#include <optional>

#include <CLI/CLI.hpp>
#include <sys/stat.h>

#include "app/cli/adjoining.hpp"
#include "app/cli/cloud_options.hpp"
#include "app/cli/options.hpp"
#include "app/cli/project_io.hpp"
#include "app/cli/summary.hpp"
#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/text.hpp"

namespace urchin::cli {
namespace {

/// A device and an inode.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(FileIdentity(status.st_dev, status.st_ino))
                                            : std::nullopt;
}

/// Names that the user did not choose must not cost a file: neither an input, nor an earlier output.
void require_free_name(const Task& task, const std::map<FileIdentity, std::string>& inputs,
                       const std::map<std::string, std::string>& written) {
  const std::string& own = task.inputs.front();
  if (const auto earlier = written.find(task.output); earlier != written.end())
    throw FileError(own, "its output, " + task.output + ", has just been written from " + earlier->second);
  if (const auto identity = identity_of(task.output); identity && inputs.contains(*identity))
    throw FileError(own, "its output would replace the input " + inputs.at(*identity));
}

project::Json json_with_report(const Summary& summary) {
  project::Json json = summary.json;
  json["outputs"] = project::Json::array();
  for (const auto& [name, text] : summary.lines) {
    if (name == "wrote") json["outputs"].push_back(text);
  }
  summary.report.add_to(json);
  return json;
}

void run_into_folder(const Batch& batch, const std::function<Summary(const Task&)>& run) {
  const Placement& placement = batch.placement;
  if (placement.backend == BackendChoice::cuda || !placement.devices.empty())
    static_cast<void>(gpu::Crew(placement));
  make_folder(batch.folder);

  project::Json summaries = project::Json::array();
  std::vector<cloud::FiniteBounds> boxes;  // by summary
  std::map<std::string, std::string> written;
  std::map<FileIdentity, std::string> inputs;
  for (const std::string& input : batch.inputs) {
    if (const auto identity = identity_of(input)) inputs.emplace(*identity, input);
  }
  const std::string extension = '.' + (batch.writing.format.empty() ? "ply" : batch.writing.format);
  for (const std::string& input : batch.inputs) {
    const Task task{{input}, (batch.folder / without_gz(input).stem()).string() + extension};
    cloud::FiniteBounds& box = boxes.emplace_back();
    try {
      require_free_name(task, inputs, written);
      const Summary summary = run(task);
      written[task.output] = input;
      box = summary.oriented_alone;
      summaries.push_back(json_with_report(summary));
      if (batch.json) continue;
      summary.print(false);
      std::cout << '\n';
    } catch (const Cancelled&) {
      throw;
    } catch (const CLI::ParseError&) {
      throw;
    } catch (const std::exception& error) {
      std::cerr << "urchin-cli: " << cause_of(error) << '\n';
      summaries.push_back({{"input", input}, {"error", cause_of(error)}});
    }
  }
  const std::vector<bool> adjoins = adjoin_others(boxes);
  const auto adjoining = static_cast<std::size_t>(std::ranges::count(adjoins, true));
  for (std::size_t index = 0; index < adjoins.size(); ++index) {
    if (adjoins[index]) summaries[index]["notes"].push_back(note_on_adjoining(adjoining));
  }
  if (!batch.json && adjoining > 0) print_notes({note_on_adjoining(adjoining)});
  if (batch.json) print_json(summaries);
  const std::size_t failures = batch.inputs.size() - written.size();
  if (failures > 0)
    throw Error(grouped(failures) + " of " + counted(batch.inputs.size(), "file") + " failed");
}

}  // namespace

void make_folder(const std::string& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw FileError(folder, "cannot be made a folder: " + failure.message());
}

void add_destination_options(CLI::App& command, Batch& batch) {
  CLI::Option* const output = add_output_option(command, batch.output);
  command.add_option("--out-dir", batch.folder, "A folder for one output for each input, named after it")
      ->type_name("DIR")
      ->excludes(output);
  add_format_option(command, batch.writing.format, "The format of the files in DIR, or of standard output");
}

void add_reading_and_writing_options(CLI::App& command, Batch& batch) {
  add_placement_options(command, batch.placement);
  add_item_option(command, batch.item);
  add_reading_options(command, batch.reading);
  add_writing_options(command, batch.writing);
  add_json_flag(command, batch.json);
}

void Summary::name_columns(const cloud::PointCloud& input, bool is_reference) {
  if (source_columns_text(input).empty()) return;
  json[is_reference ? "reference_columns" : "columns"] = json_of_source_columns(input);
  lines.push_back({"x, y, z", source_columns_text(input) + (is_reference ? " of the reference" : "")});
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
    require_format_in_use(batch.output, batch.writing);
    run({batch.inputs, batch.output}).print(batch.json);
  }
}

}  // namespace urchin::cli
