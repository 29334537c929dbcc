#include "app/cli/project_io.hpp"

#include <CLI/CLI.hpp>

#include "app/cli/summary.hpp"
#include "core/io/standard_stream.hpp"
#include "core/project/export.hpp"

namespace urchin::cli {

project::SavedProject read_inputs(std::span<const std::string> paths, const cloud::ReadOptions& reading,
                                  const Progress& progress, Notes& notes) {
  if (paths.size() == 1) return project::read_as_project(paths.front(), reading, progress, notes);
  project::SavedProject all;
  for (const std::string& path : paths) {
    Notes own;
    const project::SavedProject one = project::read_as_project(path, reading, progress, own);
    add_notes_about(path, own, notes);
    std::ranges::move(all.project.merge(one.project), std::back_inserter(notes));
    if (&path == paths.data()) all.view = one.view;
  }
  return all;
}

project::Json json_of_source_columns(const cloud::PointCloud& input) {
  const auto [x, y, z] = input.source_columns;
  return {{"x", x}, {"y", y}, {"z", z}};
}

void require_format_in_use(const std::string& output, const cloud::WriteOptions& writing) {
  if (!writing.format.empty() && !is_standard_stream(output))
    throw CLI::ValidationError("--format",
                               "requires --out-dir, or - as the output; a file's extension is its format");
}

Destination::Destination(const std::string& path, const cloud::WriteOptions& writing) : path_(path) {
  if (project::is_project_file(is_standard_stream(path) ? "out." + writing.format : path)) {
    project_file_.emplace(path);
  } else {
    cloud_writer_ = std::make_unique<cloud::CloudWriter>(path, writing);
  }
}

OutputFile& Destination::fill(const project::SavedProject& saved, const project::Item* item,
                              const Progress& progress, Notes& notes) {
  if (!project_file_) {
    require_apart_from_sources(path_, saved.project, item);
    std::ranges::move(notes_on_stale_distances(saved.project, *item), std::back_inserter(notes));
    return cloud_writer_->fill(project::exported_cloud(*item, progress, notes), progress, notes);
  }
  about_file(project_file_->path(), [&] { write_project(*project_file_, saved, progress); });
  return *project_file_;
}

}  // namespace urchin::cli
