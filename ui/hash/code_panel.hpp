#pragma once

#include <QComboBox>
#include <QLabel>
#include <QScrollArea>
#include <QSpinBox>

#include "ui/hash/hash_actions.hpp"
#include "ui/hash/hash_document.hpp"

namespace urchin::ui {

/// What the vectors are, and how they are hashed.
class CodePanel : public QScrollArea {
  Q_OBJECT

 public:
  CodePanel(const HashDocument& document, const HashActions& actions);

  /// Without a file, for planes that come from one.
  [[nodiscard]] hash::PlaneOptions options() const;
  [[nodiscard]] BackendChoice backend() const { return backend_; }
  /// Makes the form say how the codes on show were made.
  void describe();

 Q_SIGNALS:
  void options_changed();

 private:
  const HashDocument& document_;
  BackendChoice backend_ = BackendChoice::automatic;
  hash::PlaneOptions code_;  ///< For its metric and its size.
  QLabel* title_;
  QLabel* contents_;
  QComboBox* planes_;
  QSpinBox* seed_;
  QLabel* summary_;
  QLabel* notes_;
};

}  // namespace urchin::ui
