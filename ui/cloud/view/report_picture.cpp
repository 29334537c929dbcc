#include "ui/cloud/view/report_picture.hpp"

#include <QApplication>
#include <algorithm>
#include <cmath>

#include "ui/theme.hpp"
#include "ui/view/axes.hpp"

namespace urchin::ui {
namespace {

constexpr int report_margin = 16;

void paint_at(QPainter& painter, const Overlay& overlay, QPoint corner) {
  if (overlay.size.isEmpty()) return;
  painter.save();
  painter.translate(corner);
  painter.setClipRect(QRect({0, 0}, overlay.size));
  overlay.paint(painter);
  painter.restore();
}

}  // namespace

int widest_report(QSize view) {
  // What OpenGL drivers allow for a side of a texture, and a little less than for the length of a buffer.
  constexpr double longest_side = 16'000;
  constexpr double most_pixels = 100e6;
  const double aspect = static_cast<double>(view.width()) / view.height();
  return static_cast<int>(std::min({longest_side, longest_side * aspect, std::sqrt(most_pixels * aspect)}));
}

QImage report_picture(CloudView& view, const Legend& legend, const ReportOptions& options) {
  const QPalette palette = options.on_white ? paper_palette() : QApplication::palette();
  const Overlay key = options.has_legend ? legend_overlay(legend, palette) : Overlay();
  const Overlay scale =
      options.has_scale && !view.is_walking() ? scale_overlay(view.scale_bar(), palette) : Overlay();
  const Overlay axes = options.has_scale ? axes_overlay(view.camera().sight()) : Overlay();
  QFont heading = QApplication::font();
  heading.setPixelSize(22);
  heading.setWeight(QFont::DemiBold);
  const QRect title = QFontMetrics(heading).boundingRect(
      report_margin, report_margin, view.width() - 2 * report_margin, 0, Qt::TextWordWrap, options.title);

  // In the window's pixels.
  const int top = options.title.isEmpty() ? 0 : title.height() + 2 * report_margin;
  const int tallest = std::max({key.size.height(), scale.size.height(), axes.size.height(), 0});
  const int bottom = top + view.height() + (tallest > 0 ? tallest + report_margin : 0);
  const QSize page(view.width(), bottom + (tallest > 0 ? report_margin : 0));

  const QImage scene =
      view.image_at(options.width, options.on_white ? std::optional(QColor(Qt::white)) : std::nullopt);
  const double ratio = static_cast<double>(scene.width()) / view.width();
  QImage picture(scene.width(), qRound(page.height() * ratio), QImage::Format_RGB32);
  if (picture.isNull()) throw std::bad_alloc();
  picture.fill(palette.color(QPalette::Window));
  QPainter painter(&picture);
  painter.drawImage(0, qRound(top * ratio), scene);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.scale(ratio, ratio);
  const Overlay ruler = view.overlay("ruler");
  paint_at(painter, ruler, ruler.inset + QPoint(0, top));
  paint_at(painter, key, {report_margin, bottom - key.size.height()});
  const int axes_left = page.width() - report_margin - axes.size.width();
  paint_at(painter, axes, {axes_left, bottom - axes.size.height()});
  paint_at(painter, scale, {axes_left - report_margin - scale.size.width(), bottom - scale.size.height()});
  painter.setFont(heading);
  painter.setPen(palette.color(QPalette::Text));
  painter.drawText(QRect(report_margin, report_margin, page.width() - 2 * report_margin, top),
                   Qt::TextWordWrap, options.title);
  painter.end();
  constexpr int dots_a_metre = 11'811;  // 300 an inch
  picture.setDotsPerMeterX(dots_a_metre);
  picture.setDotsPerMeterY(dots_a_metre);
  return picture;
}

}  // namespace urchin::ui
