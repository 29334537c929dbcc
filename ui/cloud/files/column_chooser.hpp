#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>
#include <filesystem>
#include <vector>

#include "core/cloud/formats.hpp"

namespace urchin::ui {

/// A table's first rows, with a list above each column to say what it holds. It deletes itself.
class ColumnChooser : public QDialog {
  Q_OBJECT

 public:
  /// Starts from `options` if they fit the table, else from the preview's guess.
  /// `problem` is why the file did not open, if it did not.
  ColumnChooser(QWidget* parent, const std::filesystem::path& path, const cloud::TextPreview& preview,
                const cloud::ReadOptions& options, QString problem);

  [[nodiscard]] cloud::ReadOptions options() const;

 private:
  [[nodiscard]] QLayout* settings_for(const cloud::TextPreview& preview, const cloud::ReadOptions& options,
                                      bool is_text);
  void show_table(const cloud::TextPreview& preview, const std::vector<std::string>& names);
  void show_fault();

  /// What keeps the choice from being used; empty when nothing does.
  [[nodiscard]] QString fault() const;

  QTableWidget* table_ = new QTableWidget;
  std::vector<QComboBox*> choices_;
  QComboBox* units_ = new QComboBox(this);
  QComboBox* decimal_mark_ = new QComboBox(this);
  QLabel* hint_ = nullptr;
  QPushButton* accept_ = new QPushButton(tr("Open"));
};

}  // namespace urchin::ui
