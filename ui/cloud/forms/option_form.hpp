#pragma once

#include <QFormLayout>
#include <QLineEdit>
#include <QToolButton>
#include <QWidget>
#include <filesystem>

#include "gpu/project/operation.hpp"
#include "ui/cloud/forms/value_list.hpp"

namespace urchin::ui {

/// The options of any operation, as the user is editing them. Each editor is named after its option.
class OptionForm : public QWidget {
  Q_OBJECT

 public:
  /// `add_rows` may add others above the fold, which `fold_title` names.
  explicit OptionForm(const project::Declaration& declaration, const QString& fold_title = tr("More"),
                      const std::function<void(QFormLayout&)>& add_rows = {});

  /// Those that apply, and are not at their defaults. Several values of one option are parted by semicolons.
  [[nodiscard]] project::Arguments arguments() const;

  /// Where files are looked for.
  void set_folder(std::filesystem::path folder) { folder_ = std::move(folder); }
  /// Every option that is not among them goes back to its default.
  void show_arguments(const project::Arguments& arguments);
  void show_argument(const project::Argument& argument);
  /// The values that are listed under an option that repeats, without any that are being typed.
  [[nodiscard]] const std::vector<std::string>& listed(std::string_view option) const {
    return list_of(option).values();
  }
  void list(std::string_view option, std::vector<std::string> values) {
    list_of(option).set_values(std::move(values));
  }
  /// Forgets all that is particular to one cloud, and keeps the choices above the fold.
  void clear_particulars();

 Q_SIGNALS:
  void submitted();
  void changed();
  /// The user has removed a value from a list.
  void pruned();

 private:
  void add_row(const project::Option& option);
  void add_slider(const project::Slider& range, QLineEdit& line);
  void show_relevant_rows();
  [[nodiscard]] QWidget* editor_of(const project::Option& option) const;
  [[nodiscard]] ValueList& list_of(std::string_view option) const;
  void add_list(const project::Option& option);
  void clear(const project::Option& option);
  [[nodiscard]] project::Arguments arguments_of(const project::Option& option) const;

  std::unique_ptr<project::Operation> operation_;  ///< Holds the numbers and the choices.
  project::Arguments defaults_;
  std::filesystem::path folder_;
  QFormLayout* form_;
  QToolButton* fold_;
};

}  // namespace urchin::ui
