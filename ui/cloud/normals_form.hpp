#pragma once

#include <QLineEdit>
#include <QWidget>

#include "core/cloud/normals_options.hpp"

namespace urchin::ui {

/// The options of the normals job, as the user is editing them.
class NormalsForm : public QWidget {
  Q_OBJECT

 public:
  NormalsForm();

  /// Throws an Error for a viewpoint or a pin that cannot be read.
  [[nodiscard]] cloud::NormalsOptions options() const;
  [[nodiscard]] BackendChoice backend() const { return backend_; }

  /// Pins name rows, which mean nothing in another cloud.
  void clear_pins() { pins_->clear(); }

 Q_SIGNALS:
  void submitted();

 private:
  cloud::NormalsOptions options_;
  BackendChoice backend_ = BackendChoice::automatic;
  QLineEdit* viewpoint_;
  QLineEdit* pins_;
};

}  // namespace urchin::ui
