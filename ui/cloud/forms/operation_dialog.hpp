#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLabel>

#include "ui/cloud/document/project_session.hpp"
#include "ui/cloud/forms/option_form.hpp"

namespace urchin::ui {

/// Asks for the other clouds and the options of any operation on the current cloud. It stays open while they
/// are wrong, and deletes itself when it closes.
class OperationDialog : public QDialog {
  Q_OBJECT

 public:
  /// `rows` are the selection, for an operation that takes one.
  OperationDialog(QWidget* parent, const project::Declaration& declaration, ProjectSession& session,
                  project::RowSet rows = {});

 Q_SIGNALS:
  /// An option, or the choice of clouds.
  void changed();

 protected:
  /// Absent if the options are wrong, which the dialog then says.
  [[nodiscard]] std::optional<project::Call> checked_call();
  [[nodiscard]] project::Operands operands() const;
  /// Empty for none.
  void show_fault(const QString& text);
  /// Between the form and the buttons.
  void add_part(QWidget* part);
  virtual void submit();

  [[nodiscard]] ProjectSession& session() const { return session_; }
  [[nodiscard]] OptionForm& form() const { return *form_; }

 private:
  void add_cloud_rows(QFormLayout& rows);
  void follow_reference();

  const project::Declaration& declaration_;
  ProjectSession& session_;
  project::ItemId item_;
  project::RowSet rows_;
  QComboBox* references_ = nullptr;
  std::vector<std::pair<project::ItemId, QCheckBox*>> others_;
  OptionForm* form_ = nullptr;
  QLabel* fault_;
};

}  // namespace urchin::ui
