#include "ui/cloud/forms/option_form.hpp"

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <algorithm>
#include <cmath>

#include "ui/dialogs.hpp"
#include "ui/parameter_form.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

using project::Option;
using project::Relevance;

OptionForm::OptionForm(const project::Declaration& declaration, const QString& fold_title,
                       const std::function<void(QFormLayout&)>& add_rows)
    : operation_(declaration.make()), form_(parameter_form(*this)), fold_(new QToolButton) {
  const std::vector<Option> options = operation_->options();
  for (const Option& option : options) {
    if (option.relevance != Relevance::folded) add_row(option);
  }
  if (add_rows) add_rows(*form_);

  fold_->setObjectName("hints");
  fold_->setText(fold_title);
  fold_->setCheckable(true);
  fold_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  fold_->setIconSize({10, 10});
  form_->addRow(fold_);
  for (const Option& option : options) {
    if (option.relevance == Relevance::folded) add_row(option);
  }
  connect(fold_, &QToolButton::toggled, this, &OptionForm::show_relevant_rows);
  show_relevant_rows();
}

void OptionForm::add_row(const Option& option) {
  if (option.parameter) {
    defaults_.push_back({std::string(option.name), option.parameter->text()});
    add_parameter_row(*form_, *option.parameter);
    if (const auto* const list = qobject_cast<QComboBox*>(editor_of(option))) {
      connect(list, &QComboBox::currentIndexChanged, this, [this] {
        // Or what was typed for another choice would count unseen.
        for (const Option& other : operation_->options()) {
          if (other.relevance == Relevance::folded && !other.parameter && !arguments_of(other).empty())
            fold_->setChecked(true);
        }
        show_relevant_rows();
        Q_EMIT changed();
      });
    }
    return;
  }
  auto* line = new QLineEdit;
  line->setMaxLength(1 << 24);
  line->setPlaceholderText(to_qt(option.form).toLower().replace(",", ", ").replace(":", ": ") +
                           (option.repeats ? "; …" : ""));
  if (option.form.starts_with("auto|")) line->setPlaceholderText(tr("Automatic"));
  add_form_row(*form_, to_qt(option.name), to_qt(option.label), to_qt(option.help), line);
  connect(line, &QLineEdit::returnPressed, this, &OptionForm::submitted);
  connect(line, &QLineEdit::textChanged, this, &OptionForm::changed);
  if (option.repeats) add_list(option);
  if (option.slider) add_slider(*option.slider, *line);
  if (!option.is_file) return;
  QAction* const browse = line->addAction(line_icon("open"), QLineEdit::TrailingPosition);
  browse->setToolTip(tr("Choose the file"));
  connect(browse, &QAction::triggered, this, [this, line, title = to_qt(option.label)] {
    ask_which_to_open(*this, title, folder_, {},
                      [line](const std::filesystem::path& path) { line->setText(from_path(path)); });
  });
}

void OptionForm::add_list(const Option& option) {
  QString noun = to_qt(option.label);
  if (noun.endsWith('s')) noun.chop(1);
  auto* values = new ValueList(noun, option.names_rows);
  values->setObjectName(to_qt(option.name) + "List");
  form_->addRow(values);
  connect(values, &ValueList::changed, this, &OptionForm::show_relevant_rows);
  connect(values, &ValueList::changed, this, &OptionForm::changed);
  connect(values, &ValueList::removed, this, &OptionForm::pruned);
}

ValueList& OptionForm::list_of(std::string_view option) const {
  return *findChild<ValueList*>(to_qt(option) + "List");
}

void OptionForm::clear(const Option& option) {
  if (auto* const line = qobject_cast<QLineEdit*>(editor_of(option))) line->clear();
  if (option.repeats) list(option.name, {});
}

void OptionForm::add_slider(const project::Slider& range, QLineEdit& line) {
  constexpr int steps = 100;
  const double step = std::log(range.most / range.least) / steps;
  auto* slider = new QSlider(Qt::Horizontal);
  slider->setObjectName(line.objectName() + "Slider");
  slider->setRange(0, steps);
  form_->addRow(new QWidget, slider);
  connect(slider, &QSlider::valueChanged, &line, [&line, range, step](int place) {
    line.setText(QString::number(range.least * std::exp(place * step), 'g', 3));
  });
  connect(&line, &QLineEdit::textChanged, slider, [slider, range, step](const QString& text) {
    const QSignalBlocker quiet(slider);
    slider->setValue(static_cast<int>(
        std::lround(std::log(std::clamp(text.toDouble(), range.least, range.most) / range.least) / step)));
  });
  line.setText(QString::number(range.usual));
}

QWidget* OptionForm::editor_of(const Option& option) const { return findChild<QWidget*>(to_qt(option.name)); }

void OptionForm::show_relevant_rows() {
  bool has_folded = false;
  for (const Option& option : operation_->options()) {
    const bool folded = option.relevance == Relevance::folded;
    has_folded = has_folded || folded;
    form_->setRowVisible(editor_of(option),
                         option.relevance == Relevance::shown || (folded && fold_->isChecked()));
    if (option.repeats)
      form_->setRowVisible(&list_of(option.name),
                           option.relevance != Relevance::hidden && !listed(option.name).empty());
  }
  fold_->setIcon(line_icon(fold_->isChecked() ? "down" : "right"));
  form_->setRowVisible(fold_, has_folded);
}

project::Arguments OptionForm::arguments_of(const Option& option) const {
  const std::string name(option.name);
  if (option.parameter) {
    const project::Argument chosen{name, option.parameter->text()};
    return option.required || std::ranges::count(defaults_, chosen) == 0 ? project::Arguments{chosen}
                                                                         : project::Arguments();
  }
  project::Arguments arguments;
  if (option.repeats) {
    for (const std::string& text : listed(option.name)) arguments.push_back({name, text});
  }
  const QString typed = qobject_cast<QLineEdit*>(editor_of(option))->text();
  for (const QString& part : option.repeats ? typed.split(';') : QStringList{typed}) {
    const std::string text = to_path(part.trimmed());
    if (!text.empty())
      arguments.push_back({name, option.is_file ? std::filesystem::absolute(folder_ / text).string() : text});
  }
  return arguments;
}

project::Arguments OptionForm::arguments() const {
  project::Arguments all;
  for (const Option& option : operation_->options()) {
    if (option.relevance != Relevance::hidden)
      std::ranges::move(arguments_of(option), std::back_inserter(all));
  }
  return all;
}

void OptionForm::show_argument(const project::Argument& argument) {
  for (const Option& option : operation_->options()) {
    if (option.name != argument.name) continue;
    if (option.parameter) {
      option.parameter->parse(argument.text);
      show_parameter(*this, *option.parameter);
    } else if (option.repeats) {
      std::vector<std::string> values = listed(option.name);
      values.push_back(argument.text);
      list(option.name, std::move(values));
    } else if (auto* const line = qobject_cast<QLineEdit*>(editor_of(option))) {
      line->setText(from_path(argument.text));
      line->setCursorPosition(0);
    }
  }
}

void OptionForm::clear_particulars() {
  for (const Option& option : operation_->options()) {
    if (option.relevance == Relevance::shown && !option.names_rows) continue;
    clear(option);
    if (option.parameter) show_argument(*std::ranges::find(defaults_, option.name, &project::Argument::name));
  }
}

void OptionForm::show_arguments(const project::Arguments& arguments) {
  for (const Option& option : operation_->options()) clear(option);
  for (const project::Argument& argument : defaults_) show_argument(argument);
  for (const Option& option : operation_->options()) {
    std::vector<std::string> values;
    for (const project::Argument& argument : arguments) {
      if (argument.name == option.name) values.push_back(argument.text);
    }
    if (option.repeats) {
      list(option.name, std::move(values));
    } else if (!values.empty()) {
      show_argument({std::string(option.name), values.back()});
    }
  }
}

}  // namespace urchin::ui
