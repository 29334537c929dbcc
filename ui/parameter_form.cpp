#include "ui/parameter_form.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

QWidget* editor_for(const Parameter& parameter) {
  if (const auto* range = std::get_if<IntegerRange>(&parameter.domain)) {
    auto* number = new QSpinBox;
    number->setRange(range->minimum, range->maximum);
    number->findChild<QLineEdit*>()->setTextMargins(7, 0, 0, 0);  // in line with the lists' text
    number->setValue(parameter.get());
    QObject::connect(number, &QSpinBox::valueChanged, number, parameter.set);
    return number;
  }
  auto* list = new QComboBox;
  for (const Choice& choice : std::get<Choices>(parameter.domain)) list->addItem(to_qt(choice.label));
  list->setCurrentIndex(parameter.get());
  QObject::connect(list, &QComboBox::currentIndexChanged, list, parameter.set);
  return list;
}

}  // namespace

QWidget* parameter_form(const std::vector<Parameter>& parameters) {
  auto* widget = new QWidget;
  auto* form = new QFormLayout(widget);
  form->setContentsMargins(0, 0, 0, 0);
  form->setHorizontalSpacing(16);
  form->setVerticalSpacing(8);
  for (const Parameter& parameter : parameters) {
    QWidget* const editor = editor_for(parameter);
    editor->setObjectName(to_qt(parameter.flag));
    editor->setToolTip(plain_tooltip(to_qt(parameter.help)));
    editor->setFixedHeight(editor->fontMetrics().height() + 14);
    QLabel* const label = plain_label(to_qt(parameter.label));
    label->setFixedHeight(editor->height());
    label->setBuddy(editor);
    form->addRow(label, editor);
  }
  return widget;
}

}  // namespace urchin::ui
