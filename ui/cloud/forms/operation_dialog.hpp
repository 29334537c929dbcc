#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLabel>

#include "ui/cloud/document/project_session.hpp"
#include "ui/cloud/forms/option_form.hpp"

namespace urchin::ui {

/// Asks for the reference and the options of any operation on the current cloud. It stays open while they are
/// wrong, and deletes itself when it closes.
class OperationDialog : public QDialog {
  Q_OBJECT

 public:
  using Take = std::function<void(const project::Call&, project::ItemId reference)>;

  OperationDialog(QWidget* parent, const project::Declaration& declaration, const ProjectSession& session,
                  Take take);

 private:
  void submit();

  const project::Declaration& declaration_;
  Take take_;
  QComboBox* references_ = nullptr;
  OptionForm* form_ = nullptr;
  QLabel* fault_;
};

}  // namespace urchin::ui
