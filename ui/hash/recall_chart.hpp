#pragma once

#include <QWidget>

#include "ui/hash/hash_document.hpp"

namespace urchin::ui {

/// Recall against the time for a query, with a curve for each kind of codes that was tried.
class RecallChart : public QWidget {
  Q_OBJECT

 public:
  explicit RecallChart(const HashDocument& document);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  const HashDocument& document_;
};

}  // namespace urchin::ui
