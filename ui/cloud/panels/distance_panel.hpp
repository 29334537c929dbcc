#pragma once

#include <QLabel>
#include <QScrollArea>

#include "ui/cloud/commands/cloud_actions.hpp"
#include "ui/cloud/document/cloud_document.hpp"

namespace urchin::ui {

/// How far the current cloud lies from a second one.
class DistancePanel : public QScrollArea {
  Q_OBJECT

 public:
  DistancePanel(const CloudDocument& document, const CloudActions& actions);

 private:
  void describe();

  const CloudDocument& document_;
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
