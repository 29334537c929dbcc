#pragma once

#include <QObject>
#include <QPointer>
#include <vector>

#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// While it lives, clicks in the view pick points in turn: one on the moving cloud, and its partner on the
/// fixed.
class PairPicker : public QObject {
  Q_OBJECT

 public:
  PairPicker(CloudView& view, project::ItemId moving, project::ItemId fixed);
  ~PairPicker() override;

  [[nodiscard]] const std::vector<project::Position>& places() const { return places_; }

 Q_SIGNALS:
  void picked();

 private:
  void draw();

  QPointer<CloudView> view_;
  std::vector<project::Position> places_;
};

}  // namespace urchin::ui
