#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/cli/commands.hpp"
#include "app/cli/job_report.hpp"
#include "core/project/json_text.hpp"
#include "core/project/project.hpp"

// What the commands that take steps on clouds have in common: one output, or a folder with one for each
// input.

namespace urchin::cli {

struct Batch {
  std::vector<std::string> inputs;
  std::string output;
  std::string folder;
  std::string item;
  cloud::ReadOptions reading;
  Placement placement;
  cloud::WriteOptions writing;  ///< Its format is also that of the files in the folder.
  bool json = false;
};

/// Unless it is there.
void make_folder(const std::string& folder);

/// Adds `--output`, `--out-dir` and `--format`.
void add_destination_options(CLI::App& command, Batch& batch);
/// Adds the options for the rest but its inputs.
void add_reading_and_writing_options(CLI::App& command, Batch& batch);

/// The work for one output.
struct Task {
  std::vector<std::string> inputs;
  std::string output;
};

/// What is printed of a task.
struct Summary {
  project::Json json;
  std::vector<project::Finding> lines;
  JobReport report;
  cloud::FiniteBounds
      oriented_alone{};  ///< Empty unless the cloud's sides were inferred from its own points.

  /// Says which columns of a table were taken for x, y and z.
  void name_columns(const cloud::PointCloud& input, bool is_reference = false);
  void print(bool as_json) const;
};

/// Runs one task on all the inputs, or with a folder one for each, and prints the summaries. In a folder, one
/// that fails does not stop the others.
void run_batch(const Batch& batch, const std::function<Summary(const Task&)>& run);

}  // namespace urchin::cli
