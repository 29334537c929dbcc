#include "ui/cloud/forms/operation_dialog.hpp"

#include <QDialogButtonBox>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

#include "core/text.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

OperationDialog::OperationDialog(QWidget* parent, const project::Declaration& declaration,
                                 ProjectSession& session, project::RowSet rows)
    : QDialog(parent),
      declaration_(declaration),
      session_(session),
      item_(session.item().id),
      rows_(std::move(rows)),
      fault_(paragraph({}, "notes")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(to_qt(declaration.title));
  setMinimumWidth(declaration.previews ? 350 : 420);
  const project::Item& item = session.item();
  form_ = new OptionForm(declaration, tr("More"), [this](QFormLayout& form) {
    const int options = form.rowCount();
    add_cloud_rows(form);
    for (int row = options; row < form.rowCount(); ++row) {  // the clouds come first
      const auto [label, field] = form.takeRow(row);
      form.insertRow(row - options, label->widget(), field->widget());
      delete label;
      delete field;
    }
  });
  form_->set_folder(item.source.path.parent_path());
  follow_reference();
  connect(form_, &OptionForm::changed, this, &OperationDialog::changed);

  auto* buttons = new QDialogButtonBox;
  QPushButton* const cancel = buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
  cancel->setObjectName("discard");
  cancel->setAutoDefault(false);
  QPushButton* const apply = buttons->addButton(tr("Apply"), QDialogButtonBox::AcceptRole);
  apply->setObjectName("apply");
  apply->setDefault(true);
  connect(buttons, &QDialogButtonBox::accepted, this, &OperationDialog::submit);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(20, 16, 20, 16);
  column->setSpacing(10);
  column->addWidget(paragraph(to_qt(printable(item.name)), "title"));
  column->addWidget(paragraph(to_qt(declaration.help) + '.', "muted"));
  for (QWidget* const widget : std::initializer_list<QWidget*>{form_, fault_, buttons})
    column->addWidget(widget);
  show_fault({});
}

void OperationDialog::add_cloud_rows(QFormLayout& rows) {
  auto others = session_.project().items;
  std::erase(others, session_.project().find(item_));
  if (declaration_.takes_reference) {
    references_ = new QComboBox;
    references_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const auto& other : others) references_->addItem(to_qt(printable(other->name)), other->id);
    add_form_row(rows, "referenceItem", to_qt(declaration_.roles[0]),
                 tr("The second cloud, which stays as it is"), references_);
    connect(references_, &QComboBox::currentIndexChanged, this, [this] {
      follow_reference();
      Q_EMIT changed();
    });
  }
  if (!declaration_.takes_several || others.size() <= (declaration_.takes_reference ? 1 : 0)) return;
  auto* list = new QWidget;
  auto* column = new QVBoxLayout(list);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(0);
  for (const auto& other : others) {
    auto* box = new QCheckBox(
        fontMetrics().elidedText(to_qt(printable(other->name)), Qt::ElideMiddle, 240).replace('&', "&&"));
    box->setChecked(session_.is_shown(other->id));
    connect(box, &QCheckBox::toggled, this, &OperationDialog::changed);
    column->addWidget(box);
    others_.emplace_back(other->id, box);
  }
  column->addStretch();
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setWidgetResizable(true);
  area->setWidget(list);
  add_form_row(rows, "otherItems", tr("Together with"), tr("More clouds, which take part as this one does"),
               area);
  constexpr int most_rows = 8;  // more are scrolled
  const int listed = static_cast<int>(others.size()) - (declaration_.takes_reference ? 1 : 0);
  const int row_height = area->height();
  for (const auto& [id, box] : others_) box->setFixedHeight(row_height);
  area->setFixedHeight(std::min(listed, most_rows) * row_height);
}

void OperationDialog::follow_reference() {
  const auto reference = operands().reference;
  if (!reference) return;
  for (const auto& [id, box] : others_) box->setVisible(id != reference->id);
  if (declaration_.name == "nearest") form_->show_argument(target_in(*reference));
}

void OperationDialog::add_part(QWidget* part) {
  auto* const column = qobject_cast<QVBoxLayout*>(layout());
  column->insertWidget(column->indexOf(fault_), part);
}

project::Operands OperationDialog::operands() const {
  const project::ItemId reference =
      references_ != nullptr ? references_->currentData().toUInt() : project::no_item;
  project::Operands all{item_, session_.project().find(reference), rows_};
  for (const auto& [id, box] : others_) {
    if (box->isChecked() && id != reference) all.others.push_back(id);
  }
  return all;
}

void OperationDialog::show_fault(const QString& text) {
  fault_->setText(text);
  fault_->setVisible(!text.isEmpty());
  layout()->activate();
  const int own_width = isVisible() ? width() : minimumWidth();
  resize(own_width, heightForWidth(own_width));
}

std::optional<project::Call> OperationDialog::checked_call() {
  try {
    return project::call_of(declaration_.name, form_->arguments());
  } catch (const Error& error) {
    show_fault(to_qt(error.what()));
  }
  return std::nullopt;
}

void OperationDialog::submit() {
  const std::optional<project::Call> call = checked_call();
  if (!call) return;
  if (session_.busy()) {
    show_fault(tr("Another job is under way."));
    return;
  }
  accept();
  session_.perform(*call, operands());
}

}  // namespace urchin::ui
