#pragma once

#include <QLabel>
#include <QScrollArea>

#include "ui/cloud/cloud_actions.hpp"
#include "ui/cloud/cloud_editor.hpp"

namespace urchin::ui {

/// How far the open cloud lies from a second one.
class DistancePanel : public QScrollArea {
  Q_OBJECT

 public:
  DistancePanel(const CloudEditor& editor, const CloudActions& actions);

 private:
  void describe();

  const CloudEditor& editor_;
  QWidget* invitation_;
  QWidget* findings_;
  QLabel* subject_;
  QLabel* notes_;
  QLabel* mean_ = nullptr;
  QLabel* rms_ = nullptr;
  QLabel* maximum_ = nullptr;
  QLabel* signed_mean_ = nullptr;
};

}  // namespace urchin::ui
