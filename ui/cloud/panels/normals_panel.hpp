#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/cloud/cloud_actions.hpp"
#include "ui/cloud/cloud_editor.hpp"
#include "ui/cloud/normals_form.hpp"

namespace urchin::ui {

/// The cloud, the job's parameters, and its result.
class NormalsPanel : public QScrollArea {
  Q_OBJECT

 public:
  NormalsPanel(const CloudEditor& editor, const CloudActions& actions);

  [[nodiscard]] NormalsForm& form() const { return *form_; }
  [[nodiscard]] bool exports_extras() const { return extras_->isChecked(); }

  void add_notes(const Notes& notes);

 Q_SIGNALS:
  void columns_requested();

 private:
  void add_buttons(const CloudActions& actions);
  void describe_document();
  void describe_result();
  void describe_edits();

  const CloudEditor& editor_;
  QVBoxLayout* column_;
  NormalsForm* form_;
  QLabel* title_;
  QLabel* contents_;
  QLabel* choices_;
  QLabel* edits_;
  QLabel* notes_;
  QPushButton* columns_;
  QWidget* figures_;
  QPushButton* compute_ = nullptr;
  QPushButton* export_ = nullptr;
  QCheckBox* extras_ = nullptr;
  QLabel* components_ = nullptr;
  QLabel* doubts_ = nullptr;
  QLabel* invalid_ = nullptr;
  QLabel* time_ = nullptr;
};

}  // namespace urchin::ui
