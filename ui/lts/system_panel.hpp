#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QTreeWidget>

#include "ui/lts/lts_document.hpp"

namespace urchin::ui {

/// The sizes of the system and of its quotient, how it is reduced, and its labels.
class SystemPanel : public QScrollArea {
  Q_OBJECT

 public:
  explicit SystemPanel(LtsDocument& document);

  [[nodiscard]] BackendChoice backend() const { return backend_; }
  [[nodiscard]] LtsMethod method() const;
  void start_search();

 Q_SIGNALS:
  void options_changed();

 private:
  void describe();
  void list_labels();

  const LtsDocument& document_;
  BackendChoice backend_ = BackendChoice::automatic;
  lts::Equivalence equivalence_ = lts::Equivalence::strong;
  std::weak_ptr<const ReducedSystem> described_;
  std::vector<std::size_t> label_counts_;
  QLineEdit* hidden_ = new QLineEdit;
  QLineEdit* search_ = new QLineEdit;
  QLabel* title_;
  QLabel* contents_;
  QTreeWidget* sizes_;
  QTreeWidget* labels_;
};

}  // namespace urchin::ui
