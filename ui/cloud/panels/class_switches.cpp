#include "ui/cloud/panels/class_switches.hpp"

#include "core/text.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

ClassSwitches::ClassSwitches(CloudDocument& document) : document_(document), column_(new QVBoxLayout(this)) {
  column_->setContentsMargins(0, 2, 0, 6);
  column_->setSpacing(5);
  hide();
  connect(&document.looks, &CloudLooks::changed, this, &ClassSwitches::list_classes);
  connect(&document.concealer, &Concealer::changed, this, &ClassSwitches::show_switches);
}

void ClassSwitches::list_classes() {
  if (listed_ == document_.looks.colour_map().classes) return;
  listed_ = document_.looks.colour_map().classes;
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
  for (const PointClass& own : listed_) {
    auto* box = new QCheckBox(own.name);
    box->setObjectName(QString("class%1").arg(own.number));
    box->setIcon(swatch(own.colour));
    box->setToolTip(tr("Show class %1").arg(own.number));
    connect(box, &QCheckBox::clicked, this, [this, number = own.number](bool shown) {
      std::set<int> hidden = document_.concealer.hidden_classes();
      hidden.erase(number);
      if (!shown) hidden.insert(number);
      document_.concealer.hide_classes(hidden);
    });
    auto* line = new QWidget;
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(box, 1);
    row->addWidget(plain_label(to_qt(grouped(own.points)), "muted"));
    column_->addWidget(line);
  }
  setVisible(!listed_.empty());
  show_switches();
}

void ClassSwitches::show_switches() {
  const std::set<int> hidden = document_.concealer.hidden_classes();
  for (const PointClass& own : listed_)
    findChild<QCheckBox*>(QString("class%1").arg(own.number))->setChecked(!hidden.contains(own.number));
}

}  // namespace urchin::ui
