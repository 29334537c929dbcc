#include "app/cli/project_io.hpp"

#include "app/cli/summary.hpp"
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

Destination::Destination(const std::string& path, Encoding encoding) : path_(path) {
  if (project::is_project_file(path)) {
    project_file_.emplace(path);
  } else {
    cloud_writer_ = std::make_unique<cloud::CloudWriter>(path, encoding);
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
