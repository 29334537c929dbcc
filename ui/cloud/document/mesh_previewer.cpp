#include "ui/cloud/document/mesh_previewer.hpp"

#include "gpu/mesh/preview.hpp"

namespace urchin::ui {

MeshPreviewer::MeshPreviewer(ProjectSession& session) : session_(session) {
  connect(&worker_, &JobRunner::failed, this, [this](const QString& message) { show(nullptr, message); });
  // After a pin, the old preview stays until the new one is ready.
  connect(&session, &ProjectSession::model_replaced, this, [this] {
    if (geometry_.lock() != session_.display().geometry) preview_.reset();
  });
  connect(&session, &ProjectSession::project_changed, this, &MeshPreviewer::start);
}

void MeshPreviewer::set_options(const std::optional<mesh::MeshOptions>& options) {
  options_ = options;
  start();
}

bool MeshPreviewer::applies() const {
  return session_.is_open() && session_.model().has_normals && session_.model().oriented &&
         !session_.display().faces;
}

void MeshPreviewer::start() {
  if (!options_ || !applies()) {
    worker_.cancel_replaceable();
    if (preview_ || !problem_.isEmpty()) show(nullptr);
    return;
  }
  worker_.start({}, JobRunner::Kind::replaceable,
                [this, display = session_.display(), options = *options_](Progress& progress) {
                  return [this, geometry = display.geometry,
                          made = std::make_shared<const mesh::MeshResult>(
                              mesh::preview_mesh(display.draft, options, progress))] {
                    geometry_ = geometry;
                    show(made);
                  };
                });
}

void MeshPreviewer::show(std::shared_ptr<const mesh::MeshResult> preview, const QString& problem) {
  preview_ = std::move(preview);
  problem_ = problem;
  Q_EMIT changed();
}

}  // namespace urchin::ui
