#include "ui/cloud/cloud_workspace.hpp"

#include <QAction>
#include <QHBoxLayout>
#include <utility>

#include "core/text.hpp"
#include "ui/cloud/cloud_layers.hpp"
#include "ui/cloud/cloud_panel.hpp"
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
          {{CloudWorkspace::tr("XYZ text"), "xyz"}, Encoding::binary}};
}

}  // namespace

CloudWorkspace::CloudWorkspace(JobRunner& jobs, const Settings& settings)
    : jobs_(jobs),
      settings_(settings),
      view_(new SceneView(settings.interop)),
      panel_(new CloudPanel(options_, backend_, style_)),
      fit_(new QAction(tr("&Fit to Window"), this)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(0);
  row->addWidget(view_, 1);
  row->addWidget(panel_);

  fit_->setShortcut(Qt::Key_F);
  connect(fit_, &QAction::triggered, view_, &SceneView::reset_camera);
  connect(panel_, &CloudPanel::compute_requested, this, &CloudWorkspace::compute);
  connect(panel_, &CloudPanel::export_requested, this, &Workspace::export_requested);
  connect(panel_, &CloudPanel::style_changed, view_, &SceneView::redraw);
  connect(view_, &SceneView::completed, this, &CloudWorkspace::report_path);
  connect(view_, &SceneView::failed, this, &Workspace::failed);
  connect(&jobs_, &JobRunner::started, panel_, [this] { panel_->set_busy(true); });
  connect(&jobs_, &JobRunner::idle, panel_, [this] { panel_->set_busy(false); });
}

QStringList CloudWorkspace::extensions() const {
  QStringList all;
  for (const cloud::Format& format : cloud::formats()) {
    for (const std::string_view extension : format.read_extensions) all << to_qt(extension);
  }
  return all;
}

std::vector<SampleCard> CloudWorkspace::samples() {
  std::vector<SampleCard> cards;
  for (const cloud::Sample& sample : cloud::samples()) {
    const auto generate = [&sample](Progress& progress) { return generate_document(sample, progress); };
    cards.push_back({.title = to_qt(sample.title),
                     .description = to_qt(sample.description),
                     .picture = [&sample](QSize size) { return sample_picture(sample, size); },
                     .open = [this, &sample, generate] { load(to_qt(sample.title), true, generate); }});
  }
  return cards;
}

void CloudWorkspace::open(const std::filesystem::path& path) {
  load(to_qt(path.filename().string()), settings_.compute_on_open,
       [path](Progress& progress) { return load_document(path, progress); });
}

void CloudWorkspace::load(const QString& name, bool then_compute,
                          const std::function<Document(Progress&)>& produce) {
  jobs_.start(tr("Opening %1").arg(name), JobRunner::Kind::replaceable,
              [this, produce, then_compute](Progress& progress) {
                return [this, document = produce(progress), then_compute] {
                  show_document(document);
                  if (then_compute) compute();
                };
              });
}

void CloudWorkspace::compute() {
  const std::size_t most_edges = DrawingBudget::current().edges;
  jobs_.start(
      tr("Computing normals"), JobRunner::Kind::replaceable,
      [this, document = document_, options = options_, backend = backend_, most_edges](Progress& progress) {
        return [this, result = compute_result(*document, options, backend, most_edges, progress)] {
          show_result(result);
        };
      });
}

void CloudWorkspace::show_document(Document document) {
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
  if (!result_) return formats;
  for (const CloudExport& choice : cloud_exports()) formats.push_back(choice.format);
  return formats;
}

std::filesystem::path CloudWorkspace::suggested_export() const {
  return document_->path.parent_path() / (document_->path.stem().string() + "-normals");
}

void CloudWorkspace::export_to(const std::filesystem::path& path, std::size_t format) {
  if (!result_) {
    Q_EMIT failed(tr("There are no normals to export yet."));
    return;
  }
  const Encoding encoding = cloud_exports().at(format).encoding;
  jobs_.start(tr("Exporting %1").arg(to_qt(path.filename().string())), JobRunner::Kind::must_finish,
              [this, document = document_, result = result_, path, encoding](Progress& progress) {
                return [this, path, notes = export_result(*document, *result, path, encoding, progress)] {
                  panel_->add_notes(notes);
                  Q_EMIT said(tr("Exported %1").arg(to_qt(path.string())));
                };
              });
}

QList<QAction*> CloudWorkspace::view_actions() const { return QList{fit_} + panel_->commands(); }

bool CloudWorkspace::drawn() const { return view_->complete(); }

}  // namespace urchin::ui
