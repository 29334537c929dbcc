#include "ui/cloud/forms/operation_dialog.hpp"

#include <QDialogButtonBox>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/text.hpp"
#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

OperationDialog::OperationDialog(QWidget* parent, const project::Declaration& declaration,
                                 const ProjectSession& session, Take take)
    : QDialog(parent), declaration_(declaration), take_(std::move(take)), fault_(paragraph({}, "notes")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(to_qt(declaration.title));
  setMinimumWidth(420);
  const project::Item& item = session.item();
  form_ = new OptionForm(declaration, tr("More"), [&](QFormLayout& rows) {
    if (!declaration.takes_reference) return;
    references_ = new QComboBox;
    for (const auto& other : session.project().items) {
      if (other->id != item.id) references_->addItem(to_qt(printable(other->name)), other->id);
    }
    add_form_row(rows, "referenceItem", tr("Reference"), tr("The second cloud, which stays as it is"),
                 references_);
  });
  form_->set_folder(item.source.path.parent_path());

  auto* buttons = new QDialogButtonBox;
  buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole)->setAutoDefault(false);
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
  fault_->hide();
}

void OperationDialog::submit() {
  try {
    const project::Call call = project::call_of(declaration_.name, form_->arguments());
    accept();
    take_(call, references_ != nullptr ? references_->currentData().toUInt() : project::no_item);
  } catch (const Error& error) {
    fault_->setText(to_qt(error.what()));
    fault_->show();
    adjustSize();
  }
}

}  // namespace urchin::ui
