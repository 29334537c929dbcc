#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/document/cloud_document.hpp"

namespace urchin::ui {

/// How far the current cloud lies from a second one.
class DistancePanel : public QScrollArea {
  Q_OBJECT

 public:
  DistancePanel(CloudDocument& document, const CloudActions& actions);

 private:
  void describe();
  /// Measures again, with the tolerance that has been typed.
  void apply_tolerance();

  CloudDocument& document_;
  QWidget* invitation_;
  QWidget* findings_;
  QLabel* subject_;
  QLabel* notes_;
  QLabel* mean_ = nullptr;
  QLabel* rms_ = nullptr;
  QLabel* maximum_ = nullptr;
  QLabel* signed_mean_ = nullptr;
  QLabel* significant_ = nullptr;
  QLabel* within_ = nullptr;
  QLineEdit* tolerance_ = new QLineEdit;
};

}  // namespace urchin::ui
