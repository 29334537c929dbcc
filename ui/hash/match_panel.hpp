#pragma once

#include <QComboBox>
#include <QLabel>
#include <QSpinBox>
#include <QTreeWidget>

#include "ui/hash/hash_document.hpp"

namespace urchin::ui {

/// The chosen vector, how it is searched for, and its matches.
class MatchPanel : public QWidget {
  Q_OBJECT

 public:
  explicit MatchPanel(HashDocument& document);

  [[nodiscard]] const hash::SearchOptions& options() const { return options_; }

 Q_SIGNALS:
  void search_wanted(std::uint32_t row, bool is_query);

 private:
  void list_matches();

  HashDocument& document_;
  hash::SearchOptions options_;
  QComboBox* source_ = new QComboBox;
  QSpinBox* row_;
  QLabel* code_;
  QTreeWidget* table_;
};

}  // namespace urchin::ui
