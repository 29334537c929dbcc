#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/project/json_text.hpp"
#include "core/project/project_file.hpp"

// On the command line, a project is one more format of cloud.

namespace urchin::cli {

/// All the files' clouds as one project, with the first one's view. Notes on several name their files.
[[nodiscard]] project::SavedProject read_inputs(std::span<const std::string> paths,
                                                const cloud::ReadOptions& reading, const Progress& progress,
                                                Notes& notes);

/// The numbers of the columns that x, y and z came from.
[[nodiscard]] project::Json json_of_source_columns(const cloud::PointCloud& input);

/// A usage error if `--format` is given for an output whose name says its format.
void require_format_in_use(const std::string& output, const cloud::WriteOptions& writing);

/// A file to write: a whole project, or one of its clouds.
class Destination {
 public:
  /// Throws at once for an unknown extension or a path that cannot be written.
  Destination(const std::string& path, const cloud::WriteOptions& writing);

  [[nodiscard]] bool is_project() const { return project_file_.has_value(); }

  /// Call once. `item` may be null if it `is_project`. Leaves the file to be committed.
  [[nodiscard]] OutputFile& fill(const project::SavedProject& saved, const project::Item* item,
                                 const Progress& progress, Notes& notes);

 private:
  std::filesystem::path path_;
  std::optional<OutputFile> project_file_;
  std::unique_ptr<cloud::CloudWriter> cloud_writer_;
};

}  // namespace urchin::cli
