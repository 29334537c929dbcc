#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <set>

#include "ui/cloud/view/cloud_view.hpp"

namespace urchin::ui {

/// While the view is on foot, moves it for as long as keys are held. They do nothing else meanwhile.
class Walker : public QObject {
  Q_OBJECT

 public:
  explicit Walker(CloudView& view);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void advance(float steps);

  CloudView& view_;
  std::set<int> held_;
  QTimer stride_;
  QElapsedTimer since_stride_;
};

}  // namespace urchin::ui
