#pragma once

#include <optional>

#include "gpu/mesh/mesh.hpp"
#include "ui/cloud/document/project_session.hpp"

namespace urchin::ui {

/// Keeps a coarse mesh of the current cloud up to date with its edits, on a worker of its own.
class MeshPreviewer : public QObject {
  Q_OBJECT

 public:
  explicit MeshPreviewer(ProjectSession& session);

  /// Nothing switches the preview off.
  void set_options(const std::optional<mesh::MeshOptions>& options);

  /// Whether the current item is a cloud whose normals have sides.
  [[nodiscard]] bool applies() const;
  /// In the current cloud's frame, or null. It may lag behind an edit.
  [[nodiscard]] const std::shared_ptr<const mesh::MeshResult>& preview() const { return preview_; }
  /// Why there is none, though one was asked for; else empty.
  [[nodiscard]] const QString& problem() const { return problem_; }
  [[nodiscard]] bool catching_up() const { return worker_.busy(); }

 Q_SIGNALS:
  void changed();

 private:
  void start();
  void show(std::shared_ptr<const mesh::MeshResult> preview, const QString& problem = {});

  ProjectSession& session_;
  std::optional<mesh::MeshOptions> options_;
  std::shared_ptr<const mesh::MeshResult> preview_;
  std::weak_ptr<const project::Geometry> geometry_;  ///< That the preview was made in.
  QString problem_;
  JobRunner worker_;
};

}  // namespace urchin::ui
