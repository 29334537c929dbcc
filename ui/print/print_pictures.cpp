#include "ui/print/print_pictures.hpp"

#include <QPainter>
#include <QPainterPath>

#include "core/print/page/sample_page.hpp"
#include "ui/print/print_state.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {

QImage template_picture(const print::Glyph& glyph, const print::Fit& fit, const QColor& colour) {
  const print::Image<float> probabilities =
      print::ink_probabilities(glyph.forms.at(fit.form), fit.width, fit.exposure, fit.offset);
  QImage picture(probabilities.width, probabilities.height, QImage::Format_ARGB32);
  for (int y = 0; y < probabilities.height; ++y) {
    for (int x = 0; x < probabilities.width; ++x)
      picture.setPixel(x, y,
                       qRgba(colour.red(), colour.green(), colour.blue(), qRound(255 * probabilities(x, y))));
  }
  return picture;
}

QPolygonF outline_of(const print::TextLine& line, const QRectF& block) {
  const int steps = block.width() > print::widest_template ? 16 : 1;
  QPolygonF outline;
  for (int step = 0; step <= steps; ++step)
    outline << to_qt(line.at(block.left() + block.width() * step / steps, block.top()));
  for (int step = steps; step >= 0; --step)
    outline << to_qt(line.at(block.left() + block.width() * step / steps, block.bottom()));
  return outline;
}

QPolygonF outline_of(const print::TextLine& line, const print::PlacedGlyph& placed) {
  return outline_of(line, QRectF(static_cast<double>(placed.column), 0, placed.fit.width, print::strip_rows));
}

QString name_of(const print::Glyph& glyph) { return glyph.is_space() ? "␣" : to_qt(glyph.text); }

QImage print_sample_picture(QSize size) {
  const std::vector<std::string> words{"The Vrchin", "liueth among", "the rocks, & is"};
  const QImage page = to_qt(print::print_page(print::Typeface(print::Typeface::BuiltIn::old_style), words,
                                              {.x_height = size.height() / 12.5, .wear = 0.8}));
  QImage picture(size, QImage::Format_ARGB32_Premultiplied);
  picture.fill(Qt::transparent);
  QPainter painter(&picture);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  QBrush brush(page);
  brush.setTransform(
      QTransform::fromTranslate((size.width() - page.width()) / 2.0, (size.height() - page.height()) / 2.0));
  for (const QBrush& coat : {brush, QBrush(QColor(0xFFF3DC))}) {
    painter.setBrush(coat);
    painter.drawRoundedRect(picture.rect(), size.height() / 20.0, size.height() / 20.0);
    painter.setCompositionMode(QPainter::CompositionMode_Multiply);
  }
  return picture;
}

}  // namespace urchin::ui
