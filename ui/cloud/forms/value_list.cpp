#include "ui/cloud/forms/value_list.hpp"

#include <QRegularExpression>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "ui/theme.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

ValueList::ValueList(QString noun, bool name_rows)
    : noun_(std::move(noun)), name_rows_(name_rows), column_(new QVBoxLayout(this)) {
  column_->setContentsMargins(0, 0, 0, 0);
  column_->setSpacing(2);
}

QString ValueList::line_for(std::size_t index) const {
  static const QRegularExpression separators("[,:]");
  QStringList parts = to_qt(values_[index]).split(separators);
  const QString name = name_rows_ ? tr("%1 on row %2").arg(noun_, parts.takeFirst())
                                  : QString("%1 %2").arg(noun_).arg(index + 1);
  for (QString& part : parts) {
    bool is_number = false;
    const double number = part.toDouble(&is_number);
    if (is_number) part = QString::number(std::round(100 * number) / 100 + 0, 'g', 10);
  }
  return name + ":  " + parts.join(", ");
}

void ValueList::set_values(std::vector<std::string> values) {
  constexpr std::size_t most_lines = 12;
  if (std::exchange(values_, std::move(values)) == values_) return;
  // One of their buttons may be what is running.
  while (const QLayoutItem* const line = column_->takeAt(0)) {
    line->widget()->hide();
    line->widget()->deleteLater();
    delete line;
  }
  for (std::size_t index = 0; index < std::min(values_.size(), most_lines); ++index) {
    auto* line = new QWidget;
    line->setObjectName("listedValue");
    line->setToolTip(plain_tooltip(to_qt(values_[index])));
    QLabel* const label = plain_label(line_for(index));
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* remove = new QToolButton;
    remove->setObjectName(QString("%1Remove%2").arg(objectName()).arg(index));
    remove->setIcon(line_icon("close"));
    remove->setIconSize({12, 12});
    remove->setToolTip(tr("Remove it"));
    connect(remove, &QToolButton::clicked, this, [this, index] {
      std::vector<std::string> rest = values_;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(index));
      set_values(std::move(rest));
      Q_EMIT removed();
    });
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins(8, 2, 2, 2);
    row->addWidget(label, 1);
    row->addWidget(remove);
    column_->addWidget(line);
  }
  if (values_.size() > most_lines)
    column_->addWidget(plain_label(tr("And %1 more").arg(values_.size() - most_lines), "muted"));
  Q_EMIT changed();
}

}  // namespace urchin::ui
