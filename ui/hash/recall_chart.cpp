#include "ui/hash/recall_chart.hpp"

#include <QPainter>
#include <cmath>

namespace urchin::ui {
namespace {

/// Time runs on a logarithmic scale.
struct RecallAxes {
  QRectF area;
  double shortest = std::numeric_limits<double>::infinity();
  double longest = 0;

  [[nodiscard]] QPointF place_of(double microseconds, double recall) const {
    return {area.left() + area.width() * std::log(microseconds / shortest) / std::log(longest / shortest),
            area.bottom() - area.height() * recall};
  }

  void paint(QPainter& painter, const QPalette& palette) const {
    const double line = painter.fontMetrics().height();
    for (const int percent : {0, 50, 100}) {
      const double y = std::round(place_of(shortest, percent / 100.0).y());
      painter.fillRect(QRectF(area.left(), y, area.width(), 1), palette.mid());
      painter.drawText(QRectF(0, y - line, area.left() - 8, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                       QObject::tr("%1%").arg(percent));
    }
    for (int power = -2; power < 9; ++power) {
      for (const double digit : {1, 2, 5}) {
        const double time = digit * std::pow(10, power);
        if (time < shortest || time > longest) continue;
        const double x = std::round(place_of(time, 0).x());
        painter.fillRect(QRectF(x, area.bottom(), 1, 4), palette.mid());
        painter.drawText(
            QRectF(x - 50, area.bottom() + 4, 100, line), Qt::AlignCenter,
            time < 1000 ? QObject::tr("%1 µs").arg(time) : QObject::tr("%1 ms").arg(time / 1000));
      }
    }
  }
};

}  // namespace

RecallChart::RecallChart(const HashDocument& document) : document_(document) {
  setMinimumSize(28 * fontMetrics().height(), 11 * fontMetrics().height());
  setAccessibleName(tr("Recall against the time for a query"));
  connect(&document, &HashDocument::trial_changed, this, qOverload<>(&QWidget::update));
}

void RecallChart::paintEvent(QPaintEvent* /*event*/) {
  const RecallTrial& trial = document_.trial();
  const int line = fontMetrics().height();
  QPainter painter(this);
  painter.setPen(palette().color(QPalette::PlaceholderText));
  if (trial.curves.empty()) {
    painter.drawText(
        rect().adjusted(14, 0, -14, 0), Qt::AlignCenter | Qt::TextWordWrap,
        trial.queries
            ? tr("Open the queries' ground truth to see how much of it the codes find, and how fast.")
            : tr("Open your own queries, and then their ground truth, to see recall against time."));
    return;
  }
  painter.drawText(
      QRect(14, 0, width() - 28, line), Qt::AlignLeft,
      tr("Recall@%1 by the time for a query; each dot says how many were re-ranked").arg(trial.k));
  RecallAxes axes{
      QRectF(rect()).adjusted(22 + fontMetrics().horizontalAdvance("100%"), 2.4 * line, -24, -line - 10)};
  for (const RecallCurve& curve : trial.curves) {
    for (const RecallCurve::Sample& sample : curve.samples) {
      axes.shortest = std::min(axes.shortest, sample.microseconds / 1.25);
      axes.longest = std::max(axes.longest, sample.microseconds * 1.25);
    }
  }
  axes.paint(painter, palette());
  painter.setRenderHint(QPainter::Antialiasing);
  const std::array colours{hash_colours::set_bit, hash_colours::clear_bit, hash_colours::nearness[2],
                           hash_colours::lopsided, palette().color(QPalette::PlaceholderText)};
  for (std::size_t index = 0; index < trial.curves.size(); ++index) {
    const RecallCurve& curve = trial.curves[index];
    const std::size_t age = trial.curves.size() - 1 - index;
    QPolygonF places;
    for (const RecallCurve::Sample& sample : curve.samples)
      places << axes.place_of(sample.microseconds, sample.recall);
    painter.setPen(QPen(colours.at(age), age == 0 ? 2 : 1.2));
    painter.setBrush(colours.at(age));
    painter.drawPolyline(places);
    for (const QPointF place : places) painter.drawEllipse(place, 2.2, 2.2);
    const QPointF key(axes.area.right() - 4, axes.area.bottom() - line * (0.8 + static_cast<double>(index)));
    painter.drawEllipse(key, 3, 3);
    painter.setPen(palette().color(age == 0 ? QPalette::Text : QPalette::PlaceholderText));
    painter.drawText(QRectF(key.x() - 410, key.y() - line, 400, 2.0 * line),
                     Qt::AlignRight | Qt::AlignVCenter, curve.name);
    for (qsizetype place = 0; place < places.size() && age == 0; ++place) {
      painter.drawText(QRectF(places[place] - QPointF(44, line + 3), QSizeF(50, line)), Qt::AlignRight,
                       QString::number(curve.samples[static_cast<std::size_t>(place)].rerank));
    }
  }
}

}  // namespace urchin::ui
