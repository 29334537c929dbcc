#pragma once

#include <QLabel>
#include <QListWidget>

#include "ui/print/print_document.hpp"

// The lists of templates, and of places where the chosen template fits.

namespace urchin::ui {

class Gallery : public QListWidget {
  Q_OBJECT

 public:
  explicit Gallery(PrintDocument& document);

 private:
  void fill();
  void show_choice();

  PrintDocument& document_;
};

class OccurrencePanel : public QWidget {
  Q_OBJECT

 public:
  explicit OccurrencePanel(PrintDocument& document);

  [[nodiscard]] const std::vector<print::Occurrence>& occurrences() const { return occurrences_; }

 private:
  void fill();

  PrintDocument& document_;
  QLabel* caption_;
  QListWidget* crops_;
  std::vector<print::Occurrence> occurrences_;
};

}  // namespace urchin::ui
