#include "ui/cloud/cloud_legend.hpp"

#include <QHBoxLayout>
#include <QPainter>

#include "ui/cloud/cloud_style.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

struct LegendEntry {
  QColor colour;
  QString name;
  QString meaning;
};

QWidget* legend_of(const std::vector<LegendEntry>& entries) {
  auto* legend = new QWidget;
  auto* row = new QHBoxLayout(legend);
  row->setContentsMargins(0, 4, 0, 0);
  row->setSpacing(3);
  for (const LegendEntry& entry : entries) {
    auto* dot = new QLabel;
    dot->setPixmap(swatch({entry.colour}).pixmap(QSize(14, 14), legend->devicePixelRatio()));
    QLabel* const label = plain_label(entry.name, "muted");
    label->setToolTip(entry.meaning);
    row->addWidget(dot);
    row->addWidget(label);
    row->addStretch();
  }
  return legend;
}

}  // namespace

QIcon swatch(const std::vector<QColor>& colours) {
  QPixmap pixmap(48, 48);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  const int slice = 360 * 16 / static_cast<int>(colours.size());
  int start = 90 * 16;
  for (const QColor& colour : colours) {
    painter.setBrush(colour);
    painter.drawPie(pixmap.rect().adjusted(8, 8, -8, -8), start, slice);
    start += slice;
  }
  return pixmap;
}

QWidget* side_legend() {
  return legend_of(
      {{cloud_colours::front, QWidget::tr("Front"), QWidget::tr("The normal points towards you")},
       {cloud_colours::back, QWidget::tr("Back"), QWidget::tr("The normal points away from you")},
       {cloud_colours::no_normal, QWidget::tr("No normal"),
        QWidget::tr("The point's neighbours define no plane")}});
}

QWidget* confidence_legend() {
  return legend_of({{cloud_colours::sure, QWidget::tr("Sure"), QWidget::tr("A confidence of 0.8 or more")},
                    {cloud_colours::unsure, QWidget::tr("Unsure"), QWidget::tr("A confidence of 0.4")},
                    {cloud_colours::doubtful, QWidget::tr("Doubtful"), QWidget::tr("A confidence of 0")}});
}

}  // namespace urchin::ui
