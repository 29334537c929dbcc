#include "ui/cloud/cloud_workspace.hpp"

#include <QAction>
#include <QHBoxLayout>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "ui/cloud/cloud_layers.hpp"
#include "ui/cloud/cloud_panel.hpp"
#include "ui/cloud/column_chooser.hpp"
#include "ui/cloud/sample_picture.hpp"
#include "ui/view/graphics.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

struct CloudExport {
  ExportFormat format;
  Encoding encoding;
};

std::vector<CloudExport> cloud_exports() {
  return {{{CloudWorkspace::tr("PLY, binary"), "ply"}, Encoding::binary},
          {{CloudWorkspace::tr("PLY, text"), "ply"}, Encoding::text},
          {{"PCD", "pcd"}, Encoding::binary},
          {{"LAS", "las"}, Encoding::binary},
          {{"LAZ", "laz"}, Encoding::binary},
          {{"CSV", "csv"}, Encoding::binary},
          {{CloudWorkspace::tr("XYZ text"), "xyz"}, Encoding::binary},
          {{CloudWorkspace::tr("VTK PolyData"), "vtp"}, Encoding::binary}};
}

}  // namespace

CloudWorkspace::CloudWorkspace(JobRunner& jobs, const Settings& settings)
    : jobs_(jobs),
      settings_(settings),
      view_(new SceneView(settings.interop)),
      panel_(new CloudPanel(style_)),
      fit_(new QAction(tr("&Fit to Window"), this)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  row->addWidget(view_, 1);
  row->addWidget(panel_);

  fit_->setShortcut(Qt::Key_F);
  connect(fit_, &QAction::triggered, view_, &SceneView::reset_camera);
  connect(panel_, &CloudPanel::compute_requested, this, &CloudWorkspace::compute);
  connect(panel_, &CloudPanel::columns_requested, this, &CloudWorkspace::review_columns);
  connect(panel_, &CloudPanel::export_requested, this, &Workspace::export_requested);
  connect(panel_, &CloudPanel::style_changed, view_, &SceneView::redraw);
  connect(view_, &SceneView::completed, this, &CloudWorkspace::report_path);
  connect(view_, &SceneView::failed, this, &Workspace::failed);
  connect(&jobs_, &JobRunner::started, panel_, [this] { panel_->set_busy(true); });
  connect(&jobs_, &JobRunner::idle, panel_, [this] { panel_->set_busy(false); });
}

QStringList CloudWorkspace::extensions() const {
  QStringList all;
  for (const std::string_view extension : cloud::readable_extensions()) all << to_qt(extension);
  return all;
}

std::vector<SampleCard> CloudWorkspace::samples() {
  std::vector<SampleCard> cards;
  for (const cloud::Sample& sample : cloud::samples()) {
    cards.push_back({.title = to_qt(sample.title),
                     .description = to_qt(sample.description),
                     .picture = [&sample](QSize size) { return sample_picture(sample, size); },
                     .open = [this, &sample] { open_sample(sample); }});
  }
  return cards;
}

void CloudWorkspace::open(const std::filesystem::path& path) {
  cloud::ReadOptions options;
  options.set_columns(std::exchange(settings_.columns, {}));
  open_with(path, options);
}

void CloudWorkspace::open_with(const std::filesystem::path& path, const cloud::ReadOptions& options) {
  const auto work = [this, path, options](Progress& progress) -> JobRunner::Completion {
    try {
      return [this, document = load_document(path, options, progress)] {
        show_document(document);
        if (settings_.compute_on_open) compute();
      };
    } catch (const FileError& error) {
      if (!cloud::is_delimited_text(path)) throw;
      // If there is no table to show, this throws the reason for that instead.
      return [this, path, options, preview = cloud::preview_text(path, progress),
              problem = to_qt(error.what())] {
        Q_EMIT said({});
        Q_EMIT asked(problem);
        show_chooser(path, preview, options, problem);
      };
    }
  };
  jobs_.start(tr("Opening %1").arg(to_qt(path.filename().string())), JobRunner::Kind::replaceable, work);
}

void CloudWorkspace::open_sample(const cloud::Sample& sample) {
  jobs_.start(tr("Opening %1").arg(to_qt(sample.title)), JobRunner::Kind::replaceable,
              [this, &sample](Progress& progress) {
                return [this, document = generate_document(sample, progress)] {
                  show_document(document);
                  compute();
                };
              });
}

void CloudWorkspace::review_columns() {
  jobs_.start(tr("Reading the first rows"), JobRunner::Kind::replaceable,
              [this, document = document_](const Progress& progress) {
                return [this, document, preview = cloud::preview_text(document->path, progress)] {
                  Q_EMIT said({});
                  show_chooser(document->path, preview, document->options, {});
                };
              });
}

void CloudWorkspace::show_chooser(const std::filesystem::path& path, const cloud::TextPreview& preview,
                                  const cloud::ReadOptions& options, const QString& problem) {
  auto* chooser = new ColumnChooser(window(), path, preview, options, problem);
  connect(chooser, &QDialog::accepted, this, [this, chooser, path] { open_with(path, chooser->options()); });
  chooser->open();
}

void CloudWorkspace::compute() {
  cloud::NormalsOptions options;
  try {
    options = panel_->form().options();
  } catch (const Error& error) {
    Q_EMIT failed(to_qt(error.what()));
    return;
  }
  const std::size_t most_edges = DrawingBudget::current().edges;
  jobs_.start(tr("Computing normals"), JobRunner::Kind::replaceable,
              [this, document = document_, options, backend = panel_->form().backend(),
               most_edges](Progress& progress) {
                return [this, result = compute_result(*document, options, backend, most_edges, progress)] {
                  show_result(result);
                };
              });
}

void CloudWorkspace::show_document(Document document) {
  panel_->form().clear_pins();
  document_ = std::move(document);
  result_.reset();
  view_->show_scene(preview_scene(document_, style_));
  view_->reset_camera();
  panel_->describe(*document_, nullptr);
  Q_EMIT opened(to_qt(document_->title));
  Q_EMIT said(tr("Press Compute to give this cloud oriented normals"));
  Q_EMIT path_changed({}, {});
  view_->setFocus();
}

void CloudWorkspace::show_result(std::shared_ptr<const CloudResult> result) {
  result_ = std::move(result);
  view_->show_scene(result_scene(result_, document_->bulk, style_));
  panel_->describe(*document_, result_.get());
  const cloud::NormalsResult& normals = result_->normals;
  const QString count = to_qt(counted(normals.rows - normals.invalid_normals, "normal"));
  Q_EMIT said((normals.forest ? tr("Oriented %1") : tr("Estimated %1, not oriented")).arg(count));
}

void CloudWorkspace::report_path() {
  const TransferRoute& route = view_->route();
  if (!result_ || route.direct_bytes + route.uploaded_bytes == 0) return;
  const QString device = to_qt(result_->normals.device->info().name);
  if (route.uploaded_bytes == 0) {
    Q_EMIT path_changed(tr("%1  ·  CUDA-GL interop").arg(device),
                        tr("The result is drawn without leaving the card."));
  } else {
    Q_EMIT path_changed(
        tr("%1  ·  uploaded to %2").arg(device, graphics().renderer),
        tr("The result reaches the screen through the host, because %1.").arg(to_qt(route.why_uploaded)));
  }
}

std::vector<ExportFormat> CloudWorkspace::export_formats() const {
  std::vector<ExportFormat> formats;
  if (!document_) return formats;
  for (const CloudExport& choice : cloud_exports()) formats.push_back(choice.format);
  return formats;
}

std::filesystem::path CloudWorkspace::suggested_export() const {
  return document_->path.parent_path() /
         (document_->path.stem().string() + (result_ ? "-normals" : "-converted"));
}

void CloudWorkspace::export_to(const std::filesystem::path& path, std::size_t format) {
  const Encoding encoding = cloud_exports().at(format).encoding;
  jobs_.start(tr("Exporting %1").arg(to_qt(path.filename().string())), JobRunner::Kind::must_finish,
              [this, document = document_, result = result_, extras = panel_->exports_extras(), path,
               encoding](Progress& progress) {
                return [this, path,
                        notes = export_cloud(*document, result.get(), extras, path, encoding, progress)] {
                  panel_->add_notes(notes);
                  Q_EMIT said(tr("Exported %1").arg(to_qt(path.string())));
                };
              });
}

QList<QAction*> CloudWorkspace::view_actions() const { return QList{fit_} + panel_->commands(); }

bool CloudWorkspace::drawn() const { return view_->complete(); }

}  // namespace urchin::ui
