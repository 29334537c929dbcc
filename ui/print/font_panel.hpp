#pragma once

#include <QLabel>
#include <QWidget>

#include "ui/print/print_document.hpp"

namespace urchin::ui {

/// The font's name and size, where it runs, its gallery, and the notes on it and on the page.
class FontPanel : public QWidget {
  Q_OBJECT

 public:
  explicit FontPanel(PrintDocument& document);

  [[nodiscard]] BackendChoice backend() const { return backend_; }
  void set_busy(bool busy);

 Q_SIGNALS:
  void backend_changed();

 private:
  void describe();

  const PrintDocument& document_;
  BackendChoice backend_ = BackendChoice::automatic;
  QLabel* name_;
  QLabel* contents_;
  QLabel* notes_;
};

}  // namespace urchin::ui
