#include "ui/cloud/commands/cloud_exporter.hpp"

#include "core/io/extension.hpp"
#include "core/project/contents.hpp"
#include "core/project/distances.hpp"
#include "core/project/export.hpp"
#include "gpu/cloud/graphs.hpp"
#include "gpu/project/recipe.hpp"
#include "ui/cloud/files/vtp_writer.hpp"
#include "ui/cloud/panels/normals_panel.hpp"
#include "ui/dialogs.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

// Places among `formats_for`.
constexpr std::size_t text_ply = 1;
constexpr std::size_t portable_ply = 2;
constexpr std::size_t portable_pcd = 3;
constexpr std::size_t recipe_for_any_cloud = 1;

bool is_graph(Exported what) { return what == Exported::neighbours || what == Exported::tree; }

std::vector<ExportFormat> formats_for(Exported what) {
  if (what == Exported::matches) return {{"CSV", "csv"}};
  if (what == Exported::recipe)
    return {{QObject::tr("Every step"), "json"},
            {QObject::tr("Without hand edits, for other clouds"), "json"}};
  std::vector<ExportFormat> formats{{QObject::tr("PLY, binary"), "ply"}, {QObject::tr("PLY, text"), "ply"}};
  if (!is_graph(what)) {
    formats.insert(formats.end(), {{QObject::tr("PLY, plain types for other programs"), "ply"},
                                   {QObject::tr("PCD, plain types for other programs"), "pcd"},
                                   {"PCD", "pcd"},
                                   {"LAS", "las"},
                                   {"LAZ", "laz"},
                                   {"COPC", "copc.laz"},
                                   {"OBJ", "obj"},
                                   {"OFF", "off"},
                                   {"STL", "stl"},
                                   {"GLB", "glb"},
                                   {QObject::tr("XYZ text"), "xyz"}});
  }
  formats.insert(formats.end(), {{"CSV", "csv"}, {QObject::tr("VTK PolyData, for ParaView"), "vtp"}});
  return formats;
}

/// All that an export reads, for the worker.
struct ExportJob {
  std::filesystem::path path;
  Exported what;
  std::size_t format;
  bool extras;
  project::Project project;
  project::Display display;

  [[nodiscard]] cloud::PointCloud points(const Progress& progress, Notes& notes) const {
    const project::Item item = extras ? project::with_all_extras(*display.item, notes) : *display.item;
    if (what == Exported::cloud) return project::exported_cloud(item, progress, notes);
    if (what == Exported::selection)
      return project::exported_rows(item, project::RowSet(cloud::selected_rows(display.draft)), progress,
                                    notes);
    const cloud::Graph graph = what == Exported::tree ? cloud::Graph::tree : cloud::Graph::neighbours;
    return project::exported_graph(item, cloud::download_graph(*display.draft.model, graph, progress),
                                   progress, notes);
  }

  void write_text(const Progress& progress) const {
    const std::string extension = formats_for(what).front().extension.prepend('.').toStdString();
    if (extension_of(path) != extension) throw Error("this is written as " + extension);
    OutputFile file(path);
    const project::Item& item = *display.item;
    if (what == Exported::recipe) {
      file.write(project::recipe_text(project, format == recipe_for_any_cloud ? project::HandEdits::leave_out
                                                                              : project::HandEdits::include));
    } else {
      const auto reference = item.distances ? project.find(item.distances->reference) : nullptr;
      write_matches(file, project::exported_matches(item, reference.get()), progress);
    }
    commit_together({&file}, progress);
  }

  [[nodiscard]] Notes run(Progress& progress) const {
    require_apart_from_sources(path, project, what == Exported::cloud ? display.item.get() : nullptr);
    Notes notes = notes_on_stale_distances(project, *display.item);
    if (what == Exported::matches || what == Exported::recipe) {
      progress.stage("write", [&] { write_text(progress); });
      return notes;
    }
    const cloud::PointCloud cloud = progress.stage("download", [&] { return points(progress, notes); });
    progress.stage("write", [&] {
      const Encoding encoding = format == text_ply ? Encoding::text : Encoding::binary;
      if (extension_of(path) == ".vtp") {
        write_vtp(path, cloud, progress, notes);
      } else if (is_graph(what)) {
        cloud::GraphWriter writer(path, encoding);
        commit_together({&writer.fill(cloud, progress, notes)}, progress);
      } else {
        const bool portable = format == portable_ply || format == portable_pcd;
        cloud::CloudWriter(path, cloud::WriteOptions{encoding, portable}).write(cloud, progress, notes);
      }
    });
    return notes;
  }
};

}  // namespace

CloudExporter::CloudExporter(CloudDocument& document, const CloudActions& actions, JobRunner& jobs,
                             NormalsPanel& panel)
    : document_(document), session_(document.session), actions_(actions), jobs_(jobs), panel_(panel) {
  for (std::size_t index = 0; index < actions.exports.size(); ++index)
    connect(actions.exports.at(index), &QAction::triggered, this,
            [this, index] { ask_to_export(static_cast<Exported>(index)); });
}

void CloudExporter::ask_to_export(Exported what) {
  const project::Item& item = session_.item();
  const char* const from_file = item.normals ? "-normals" : "-converted";
  const std::array suffixes{item.source.path.has_filename() ? from_file : "",
                            "-selection",
                            "-neighbours",
                            "-tree",
                            "-nearest",
                            "-recipe"};
  const auto place = static_cast<std::size_t>(what);
  ask_where_to_save(
      panel_, plain_name(*actions_.exports.at(place)),
      session_.suggested_path().string() + suffixes.at(place), formats_for(what),
      [this, what](const std::filesystem::path& path, std::size_t format) { export_to(path, what, format); });
}

void CloudExporter::export_to(const std::filesystem::path& path, Exported what, std::size_t format) {
  if (is_graph(what)) {
    session_.analyse([=, this] { start_export(path, what, format); });
  } else {
    start_export(path, what, format);
  }
}

void CloudExporter::start_export(const std::filesystem::path& path, Exported what, std::size_t format) {
  const ExportJob job{path, what, format, panel_.exports_extras(), session_.project(), session_.display()};
  jobs_.start(tr("Exporting %1").arg(to_qt(path.filename().string())), JobRunner::Kind::must_finish,
              [this, job](Progress& progress) {
                return [this, job, notes = about_file(job.path, [&] { return job.run(progress); })] {
                  if (job.what == Exported::cloud) Q_EMIT cloud_exported(job.project);
                  panel_.add_notes(notes);
                  Q_EMIT session_.said(tr("Exported %1").arg(to_qt(job.path.string())));
                };
              });
}

void CloudExporter::offer() const {
  const bool has_steps = std::ranges::any_of(
      session_.project().steps, [](const auto& step) { return step->operation != project::opening; });
  const std::array applies{true,
                           document_.selector.tally().selected > 0,
                           session_.model().has_normals,
                           session_.model().oriented,
                           session_.item().distances != nullptr,
                           has_steps};
  for (std::size_t index = 0; index < applies.size(); ++index)
    actions_.exports.at(index)->setEnabled(!session_.busy() && applies.at(index));
}

}  // namespace urchin::ui
