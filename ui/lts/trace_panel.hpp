#pragma once

#include <QLabel>
#include <QTreeWidget>

#include "ui/lts/lts_document.hpp"

namespace urchin::ui {

/// The trace on show, step by step, and what it shows.
class TracePanel : public QWidget {
  Q_OBJECT

 public:
  explicit TracePanel(LtsDocument& document);

 Q_SIGNALS:
  void trace_shown();

 private:
  void describe();

  const LtsDocument& document_;
  QLabel* caption_;
  QLabel* formula_;
  QTreeWidget* steps_;
  std::pair<std::weak_ptr<const ReducedSystem>, std::string> listed_;  ///< And the caption.
};

}  // namespace urchin::ui
