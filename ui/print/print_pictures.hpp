#pragma once

#include <QColor>
#include <QImage>
#include <QPolygonF>

#include "core/print/decoding/emissions.hpp"
#include "core/print/lines/text_line.hpp"

// Small pictures and shapes that the print workspace's views share.

namespace urchin::ui {

namespace print_colours {
inline const QColor paper(0xEEE8DA);
inline const QColor ink(0x22201E);
inline const QColor line(0x1F6FC0);
inline const QColor laid_template(0xE8384F);
}  // namespace print_colours

/// One template, a pixel to a pixel, in `colour` and as opaque as ink is likely.
[[nodiscard]] QImage template_picture(const print::Glyph& glyph, const print::Fit& fit, const QColor& colour);

/// Where a block of a line's strip lies in the scan.
[[nodiscard]] QPolygonF outline_of(const print::TextLine& line, const QRectF& block);
[[nodiscard]] QPolygonF outline_of(const print::TextLine& line, const print::PlacedGlyph& placed);

/// As a label shows it.
[[nodiscard]] QString name_of(const print::Glyph& glyph);

/// For the start page.
[[nodiscard]] QImage print_sample_picture(QSize size);

}  // namespace urchin::ui
