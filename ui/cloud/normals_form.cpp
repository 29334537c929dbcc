#include "ui/cloud/normals_form.hpp"

#include <QComboBox>
#include <QFormLayout>

#include "ui/parameter_form.hpp"

namespace urchin::ui {

NormalsForm::NormalsForm() : viewpoint_(new QLineEdit), pins_(new QLineEdit) {
  QFormLayout* const form = parameter_form(*this);
  for (const Parameter& parameter : parameters_of(options_)) add_parameter_row(*form, parameter);
  add_form_row(*form, "viewpoint", tr("Viewpoint"), tr("What the normals face, in the cloud's coordinates"),
               viewpoint_);
  add_form_row(*form, "pins", tr("Pins"),
               tr("Normals to fix, which all that is connected to them follows: a row, counted from 0, and a "
                  "direction, as in 12:0,0,1; 340:-1,0,0"),
               pins_);
  add_parameter_row(*form, backend_parameter(backend_));
  viewpoint_->setPlaceholderText("x, y, z");
  pins_->setPlaceholderText(tr("row: x, y, z; …"));
  for (const QLineEdit* const line : {viewpoint_, pins_})
    connect(line, &QLineEdit::returnPressed, this, &NormalsForm::submitted);

  const auto show_relevant_rows = [this, form] {
    form->setRowVisible(viewpoint_, options_.orientation == cloud::Orientation::viewpoint);
    form->setRowVisible(pins_, options_.orientation != cloud::Orientation::none);
  };
  connect(findChild<QComboBox*>("orient"), &QComboBox::currentIndexChanged, this, show_relevant_rows);
  show_relevant_rows();
}

cloud::NormalsOptions NormalsForm::options() const {
  cloud::NormalsOptions options = options_;
  if (options.orientation == cloud::Orientation::viewpoint)
    options.viewpoint = cloud::parse_viewpoint(viewpoint_->text().toStdString());
  if (options.orientation == cloud::Orientation::none) return options;
  for (const QString& pin : pins_->text().split(';')) {
    if (!pin.trimmed().isEmpty()) options.pins.push_back(cloud::parse_pin(pin.trimmed().toStdString()));
  }
  return options;
}

}  // namespace urchin::ui
