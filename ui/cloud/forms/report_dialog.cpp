#include "ui/cloud/forms/report_dialog.hpp"

#include <QDialogButtonBox>
#include <QSettings>

#include "ui/parameter_form.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

ReportDialog::ReportDialog(QWidget* parent, const QString& title, QSize view)
    : QDialog(parent),
      title_(new QLineEdit(title)),
      width_(number_box(200, widest_report(view))),
      on_white_(new QCheckBox(tr("On white"))),
      legend_(new QCheckBox(tr("Legend and histogram"))),
      scale_(new QCheckBox(tr("Scale bar and axes"))) {
  setObjectName("reportDialog");
  setWindowTitle(tr("Picture for a Report"));
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(26 * fontMetrics().height());
  auto* rows = new QWidget;
  QFormLayout& form = *parameter_form(*rows);
  add_form_row(form, "reportTitle", tr("Title"), tr("Above the picture; may be empty"), title_);
  add_form_row(form, "reportWidth", tr("Width"), tr("The picture has the view's proportions"), width_);
  QLabel* const printed = plain_label({}, "muted");
  form.addRow(new QWidget, printed);
  width_->setSuffix(tr(" pixels"));
  const auto describe = [printed](int pixels) {
    printed->setText(tr("%1 cm wide at 300 dpi").arg(pixels * 2.54 / 300, 0, 'f', 1));
  };
  connect(width_, &QSpinBox::valueChanged, this, describe);
  width_->setValue(QSettings().value("cloud/reportWidth", 3000).toInt());
  describe(width_->value());
  for (const auto& [box, name] :
       {std::pair{on_white_, "reportOnWhite"}, {legend_, "reportLegend"}, {scale_, "reportScale"}}) {
    box->setObjectName(name);
    box->setChecked(true);
    form.addRow(new QWidget, box);
  }

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(tr("Export…"), QDialogButtonBox::AcceptRole)->setObjectName("exportReportButton");
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::accepted, this,
          [this] { QSettings().setValue("cloud/reportWidth", width_->value()); });
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(18, 16, 18, 14);
  column->setSpacing(12);
  column->addWidget(rows);
  column->addWidget(buttons);
}

ReportOptions ReportDialog::options() const {
  return {title_->text().trimmed(), width_->value(), on_white_->isChecked(), legend_->isChecked(),
          scale_->isChecked()};
}

}  // namespace urchin::ui
