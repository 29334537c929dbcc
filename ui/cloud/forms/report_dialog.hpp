#pragma once

#include <QCheckBox>
#include <QDialog>
#include <QLineEdit>
#include <QSpinBox>

#include "ui/cloud/view/report_picture.hpp"

namespace urchin::ui {

/// Asks what a picture for a report is to have. It deletes itself when it closes.
class ReportDialog : public QDialog {
  Q_OBJECT

 public:
  ReportDialog(QWidget* parent, const QString& title, QSize view);

  [[nodiscard]] ReportOptions options() const;

 private:
  QLineEdit* title_;
  QSpinBox* width_;
  QCheckBox* on_white_;
  QCheckBox* legend_;
  QCheckBox* scale_;
};

}  // namespace urchin::ui
