#include "ui/print/page_view.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/print/print_pictures.hpp"
#include "ui/theme.hpp"

namespace urchin::ui {
namespace {

double columns_of(const print::TextLine& line) { return static_cast<double>(line.columns()); }

/// The two ends of the baseline, and the top of the small letters.
std::array<print::Point, 3> handles_of(const print::TextLine& line) {
  return {line.baseline.front(), line.baseline.back(),
          line.at(columns_of(line) / 2, print::baseline_row - print::x_height_rows)};
}

QPolygonF body_of(const print::TextLine& line) {
  return outline_of(
      line, QRectF(0, print::baseline_row - print::x_height_rows, columns_of(line), print::x_height_rows));
}

/// Over paper, so it is the strength of the colour that shows heat.
QRgb highlight_colour(double share) {
  const double strength = std::pow(std::clamp((share - 0.75) / 0.25, 0.0, 1.0), 2);
  return qRgb(255, qRound(255 - 95 * strength), qRound(255 - 205 * strength));
}

}  // namespace

PageView::PageView(PrintDocument& document) : document_(document) {
  setMinimumSize(200, 160);
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  connect(&document, &PrintDocument::scan_changed, this, &PageView::fit);
  connect(&document, &PrintDocument::changed, this, [this] {
    drag_.reset();
    moved_.reset();
    prepare_heat();
  });
  connect(&document, &PrintDocument::glyph_chosen, this, &PageView::prepare_heat);
  connect(&document, &PrintDocument::line_chosen, this, [this] {
    drag_.reset();
    moved_.reset();
    pointed_out_.clear();
    if (const auto line = document_.line(); line && !underMouse())
      bring_into_sight(body_of(document_.state().page.lines[*line]));
    update();
  });
  connect(&document, &PrintDocument::pointed_out, this, [this](const print::PlacedGlyph& placed) {
    pointed_out_ = outline_of(document_.chosen_reading()->line, placed);
    bring_into_sight(pointed_out_);
  });
}

void PageView::fit() {
  if (!document_.state().pyramid) return;
  const QSizeF scan = document_.state().pyramid->front().size();
  const double scale = std::min((width() - 20) / scan.width(), (height() - 20) / scan.height());
  to_screen_ = QTransform(scale, 0, 0, scale, (width() - scale * scan.width()) / 2,
                          (height() - scale * scan.height()) / 2);
  fitted_ = true;
  update();
}

void PageView::set_busy(bool busy) {
  busy_ = busy;
  drag_.reset();
  if (!busy) moved_.reset();
  update();
}

void PageView::set_drawing(bool drawing) {
  drawing_ = drawing;
  setCursor(drawing ? Qt::CrossCursor : Qt::ArrowCursor);
}

void PageView::bring_into_sight(const QPolygonF& outline) {
  const QRectF box = to_screen_.map(outline).boundingRect();
  const QPointF step = QRectF(rect()).center() - box.center();
  const bool beside = box.right() < 0 || box.left() > width();
  to_screen_ *= QTransform::fromTranslate(beside ? step.x() : 0,
                                          box.top() < 0 || box.bottom() > height() ? step.y() : 0);
  update();
}

void PageView::prepare_heat() {
  heat_.clear();
  pointed_out_.clear();
  update();
  const std::optional<std::size_t> glyph = document_.glyph();
  if (!glyph) return;
  for (const auto& line : document_.state().lines) {
    const std::vector<float> heat = relative_heat(*line, *glyph);
    QImage& row = heat_.emplace_back(static_cast<int>(heat.size()), 1, QImage::Format_RGB32);
    for (int column = 0; column < row.width(); ++column)
      row.setPixel(column, 0, highlight_colour(heat[static_cast<std::size_t>(column)]));
  }
}

void PageView::paint_heat(QPainter& painter) const {
  constexpr int piece = 64;
  painter.save();
  painter.setCompositionMode(QPainter::CompositionMode_Multiply);
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (std::size_t index = 0; index < heat_.size(); ++index) {
    const print::TextLine& line = document_.state().page.lines[index];
    for (int first = 0; first < heat_[index].width(); first += piece) {
      const print::Point corner = line.at(first, 2);
      const print::Point along = (line.at(first + piece, 2) - corner) * (1.0 / piece);
      const print::Point down = line.at(first, print::strip_rows - 2) - corner;
      painter.setTransform(QTransform(along.x, along.y, down.x, down.y, corner.x, corner.y) * to_screen_);
      painter.drawImage(0, 0, heat_[index], first, 0, std::min(piece, heat_[index].width() - first), 1);
    }
  }
  painter.restore();
}

void PageView::paint_lines(QPainter& painter) const {
  const std::vector<print::TextLine>& lines = document_.state().page.lines;
  const auto faded = [](int alpha) {
    return QColor(print_colours::line.red(), print_colours::line.green(), print_colours::line.blue(), alpha);
  };
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const bool chosen = index == document_.line();
    const print::TextLine& line = chosen && moved_ ? *moved_ : lines[index];
    QPolygonF baseline;
    for (const print::Point knot : line.baseline) baseline << on_screen(knot);
    painter.setPen(Qt::NoPen);
    painter.setBrush(faded(chosen ? 56 : 0));
    painter.drawPolygon(to_screen_.map(body_of(line)));
    painter.setPen(QPen(faded(chosen ? 255 : 110), chosen ? 1.5 : 1));
    painter.drawPolyline(baseline);
    if (!chosen) continue;
    painter.setBrush(Qt::white);
    for (const print::Point handle : handles_of(line)) painter.drawEllipse(on_screen(handle), 3.2, 3.2);
  }
  painter.setBrush(Qt::NoBrush);
  painter.setPen(QPen(print_colours::laid_template, 2));
  painter.drawPolygon(to_screen_.map(pointed_out_));
  painter.setPen(QPen(print_colours::line, 1.5));
  if (drag_ && drag_->grip == Grip::new_line) painter.drawLine(drag_->from, drag_->last);
}

void PageView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), palette().base());
  if (!document_.state().pyramid) return;
  const Pyramid& pyramid = *document_.state().pyramid;
  const QRectF whole = to_screen_.mapRect(QRectF(pyramid.front().rect()));
  auto level = pyramid.begin();
  while (level + 1 != pyramid.end() && (level + 1)->width() >= whole.width() * devicePixelRatio()) ++level;
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  // Only the part in sight, or Qt would convert the whole scan for each frame.
  const QTransform to_level =
      QTransform::fromTranslate(-whole.left(), -whole.top()) *
      QTransform::fromScale(level->width() / whole.width(), level->height() / whole.height());
  const QRect part = to_level.mapRect(QRectF(rect())).toAlignedRect() & level->rect();
  if (!part.isEmpty()) painter.drawImage(to_level.inverted().mapRect(QRectF(part)), level->copy(part));
  paint_heat(painter);
  paint_lines(painter);
}

void PageView::resizeEvent(QResizeEvent* /*event*/) {
  if (fitted_) fit();
}

print::Point PageView::in_scan(QPointF place) const {
  const QPointF mapped = to_screen_.inverted().map(place);
  return {mapped.x(), mapped.y()};
}

std::optional<std::size_t> PageView::line_at(QPointF place) const {
  const std::vector<print::TextLine>& lines = document_.state().page.lines;
  std::optional<std::size_t> nearest;
  double least = print::x_height_rows;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const print::Point cell = lines[index].in_strip(in_scan(place));
    const double distance = std::abs(cell.y - print::baseline_row + print::x_height_rows / 2);
    if (cell.x >= 0 && cell.x <= columns_of(lines[index]) && distance < least)
      std::tie(nearest, least) = std::pair{index, distance};
  }
  return nearest;
}

PageView::Grip PageView::grip_at(QPointF place) const {
  if (busy_) return Grip::page;
  if (drawing_) return Grip::new_line;
  const std::optional<std::size_t> chosen = document_.line();
  if (!chosen) return Grip::page;
  const auto handles = handles_of(document_.state().page.lines[*chosen]);
  for (std::size_t index = 0; index < handles.size(); ++index) {
    if (QLineF(on_screen(handles.at(index)), place).length() <= 7) return static_cast<Grip>(index);
  }
  return line_at(place) == chosen ? Grip::whole_line : Grip::page;
}

print::TextLine PageView::dragged(print::TextLine line, Grip grip, print::Point step) const {
  const print::GreyImage& scan = document_.state().page.scan->grey;
  if (grip == Grip::height) {
    line.x_height = std::clamp(line.x_height - step.y, print::least_x_height,
                               std::max(scan.height - 1.0, print::least_x_height));
    return line;
  }
  for (std::size_t knot = 0; knot < line.baseline.size(); ++knot) {
    const double along = static_cast<double>(knot) / static_cast<double>(line.baseline.size() - 1);
    const double share = grip == Grip::left_end ? 1 - along : along;
    line.baseline[knot] = line.baseline[knot] + step * (grip == Grip::whole_line ? 1 : share);
  }
  return line;
}

void PageView::mousePressEvent(QMouseEvent* event) {
  if (!document_.state().pyramid) return;
  drag_ = {event->button() == Qt::LeftButton ? grip_at(event->position()) : Grip::page, event->position(),
           event->position()};
}

void PageView::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) {
    constexpr std::array cursors{Qt::SizeAllCursor, Qt::SizeAllCursor, Qt::SizeVerCursor,
                                 Qt::SizeAllCursor, Qt::ArrowCursor,   Qt::CrossCursor};
    setCursor(cursors.at(static_cast<std::size_t>(grip_at(event->position()))));
    return;
  }
  drag_->began = drag_->began || (event->position() - drag_->from).manhattanLength() >= 3;
  if (!drag_->began) return;
  const QPointF step = event->position() - std::exchange(drag_->last, event->position());
  const print::Page& page = document_.state().page;
  if (drag_->grip == Grip::page) {
    to_screen_ *= QTransform::fromTranslate(step.x(), step.y());
    fitted_ = false;
  } else if (const auto chosen = document_.line(); chosen && drag_->grip != Grip::new_line) {
    const print::TextLine line =
        dragged(page.lines[*chosen], drag_->grip, in_scan(drag_->last) - in_scan(drag_->from));
    if (line.is_usable_in(page.scan->grey.width, page.scan->grey.height)) moved_ = line;
  }
  update();
}

void PageView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Drag> drag = std::exchange(drag_, {});
  update();
  if (!drag) return;
  if (!drag->began) {
    if (const auto line = line_at(event->position()); line && drag->grip == Grip::page)
      document_.choose_line(*line);
  } else if (drag->grip == Grip::new_line) {
    Q_EMIT line_drawn(in_scan(drag->from), in_scan(drag->last));
  } else if (const auto chosen = document_.line(); chosen && moved_ && drag->grip != Grip::page) {
    Q_EMIT line_moved(*chosen, *moved_);
  }
}

void PageView::mouseDoubleClickEvent(QMouseEvent* event) {
  if (!line_at(event->position())) fit();
}

void PageView::wheelEvent(QWheelEvent* event) {
  if (!document_.state().pyramid) return;
  const QSize scan = document_.state().pyramid->front().size();
  const double least = 100.0 / std::max({scan.width(), scan.height(), 100});
  const double factor =
      std::clamp(to_screen_.m11() * std::pow(1.25, event->angleDelta().y() / 120.0), least, 16.0) /
      to_screen_.m11();
  const QPointF at = event->position();
  to_screen_ *= QTransform(factor, 0, 0, factor, at.x() * (1 - factor), at.y() * (1 - factor));
  fitted_ = false;
  update();
}

}  // namespace urchin::ui
