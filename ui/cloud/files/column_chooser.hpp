#pragma once

#include <QComboBox>
#include <QDialog>
#include <filesystem>
#include <vector>

#include "core/cloud/formats.hpp"

namespace urchin::ui {

/// A text file's first rows, with a list above each column to say what it holds. It deletes itself.
class ColumnChooser : public QDialog {
  Q_OBJECT

 public:
  /// Starts from `options` if they fit the table, else from the preview's guess.
  /// `problem` is why the file did not open, if it did not.
  ColumnChooser(QWidget* parent, const std::filesystem::path& path, const cloud::TextPreview& preview,
                const cloud::ReadOptions& options, QString problem);

  [[nodiscard]] cloud::ReadOptions options() const;

 private:
  QWidget* table_for(const cloud::TextPreview& preview, const std::vector<std::string>& names);

  /// What keeps the choice from being used; empty when nothing does.
  [[nodiscard]] QString fault() const;

  std::vector<QComboBox*> choices_;
};

}  // namespace urchin::ui
