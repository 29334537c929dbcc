#pragma once

#include <QCheckBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

#include "ui/cloud/actions/cloud_actions.hpp"
#include "ui/cloud/document/cloud_document.hpp"
#include "ui/cloud/forms/option_form.hpp"

namespace urchin::ui {

/// The cloud, the job's parameters, and its result.
class NormalsPanel : public QScrollArea {
  Q_OBJECT

 public:
  NormalsPanel(const CloudDocument& document, const CloudActions& actions);

  [[nodiscard]] OptionForm& form() const { return *form_; }
  [[nodiscard]] BackendChoice backend() const { return backend_; }
  [[nodiscard]] bool exports_extras() const { return extras_->isChecked(); }

  void add_notes(const Notes& notes);

 Q_SIGNALS:
  void columns_requested();

 private:
  void add_buttons(const CloudActions& actions);
  void follow_project();
  void fill_form();
  void describe_cloud();
  void describe_result();
  void count_doubts();
  void describe_edits();

  const CloudDocument& document_;
  std::shared_ptr<const project::Item> described_;
  BackendChoice backend_ = BackendChoice::automatic;
  QVBoxLayout* column_;
  OptionForm* form_;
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
