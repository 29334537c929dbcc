#include "ui/print/line_view.hpp"

#include <QMouseEvent>
#include <cmath>

namespace urchin::ui {

LineView::LineView(PrintDocument& document, bool interop_allowed)
    : GlView(interop_allowed), document_(document) {
  setMouseTracking(true);
  next_frame_.setSingleShot(true);
  connect(&next_frame_, &QTimer::timeout, this, &LineView::present);
  connect(surface_, &GlSurface::exposed, this, &LineView::redraw);
  connect(&document, &PrintDocument::scan_changed, this, &LineView::fit);
  connect(&document, &PrintDocument::font_changed, this,
          [this] { route_ = {.interop_allowed = route_.interop_allowed}; });
  connect(&document, &PrintDocument::changed, this, [this] {
    chart_.high = print::high_heat(document_.state().reading());
    broken_ = false;
    show_line();
  });
  connect(&document, &PrintDocument::line_chosen, this, &LineView::show_line);
  connect(&document, &PrintDocument::glyph_chosen, this, &LineView::redraw);
  connect(&document, &PrintDocument::pointed_out, this, [this](const print::PlacedGlyph& placed) {
    chart_.probe = placed;
    chart_.put({static_cast<double>(placed.column), static_cast<double>(placed.glyph)},
               chart_.heat_area().center());
    redraw();
  });
}

LineView::~LineView() {
  if (!prepare_to_release()) return;
  heat_.release();
  overlays_.release();
}

void LineView::fit() {
  chart_.zoom = 1;
  chart_.first = {};
  redraw();
}

void LineView::set_busy(bool busy) {
  busy_ = busy;
  redraw();
}

void LineView::show_line() {
  chart_.reader = document_.state().reader;
  chart_.line = document_.chosen_reading();
  chart_.probe.reset();
  if (chart_.line) {
    const print::TextLine& line = chart_.line->line;
    const double detail = std::clamp(line.x_height / print::x_height_rows, 1.0, 4.0);
    chart_.picture = to_qt(straightened(document_.state().page.scan->grey, line, detail));
  }
  redraw();
}

void LineView::redraw() {
  chart_.size = size();
  chart_.chosen_glyph = document_.glyph();
  if (chart_.line) chart_.put(chart_.first, chart_.heat_area().topLeft());
  if (!document_.line()) {
    chart_.remark =
        tr("This page is blank: no lines of print were found.\nIf it has some, press N and draw along each.");
  } else {
    chart_.remark = busy_ ? tr("Reading…") : tr("Press F5 to read this page.");
  }
  overlays_.set("chart", {.size = size(), .paint = [this](QPainter& painter) { chart_.paint(painter); }});
  stale_ = true;
  next_frame_.start(0);
}

void LineView::compose(GLuint framebuffer, bool with_overlays) {
  Canvas canvas{&surface_->gl(), surface_->shaders(), {}, 1, static_cast<float>(devicePixelRatio())};
  canvas.sight.width = static_cast<float>(width());
  canvas.sight.height = static_cast<float>(height());
  const QColor ground = palette().color(QPalette::Window);
  canvas.gl->glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  canvas.gl->glClearColor(ground.redF(), ground.greenF(), ground.blueF(), 1);
  canvas.gl->glClear(GL_COLOR_BUFFER_BIT);
  if (chart_.line && !broken_)
    heat_.draw(canvas, route_, chart_.line, chart_.cell(0, 0), chart_.heat_area(), chart_.high);
  if (with_overlays) overlays_.draw(canvas);
}

void LineView::present() {
  if (!surface_->isExposed()) return;
  stale_ = false;
  try {
    surface_->make_current();
    compose(surface_->framebuffer(), true);
    surface_->swap();
  } catch (const std::exception& error) {
    if (!std::exchange(broken_, true)) Q_EMIT failed(tr("This cannot be drawn: %1.").arg(error.what()));
    return;
  }
  if (chart_.line) Q_EMIT completed();
}

bool LineView::event(QEvent* event) {
  if (event->type() == QEvent::Leave) chart_.probe.reset();
  if (event->type() == QEvent::Leave || event->type() == QEvent::Resize ||
      event->type() == QEvent::DevicePixelRatioChange || event->type() == QEvent::PaletteChange)
    redraw();
  return GlView::event(event);
}

void LineView::mousePressEvent(QMouseEvent* event) {
  pressed_at_ = event->position();
  dragged_ = false;
  if (chart_.line) held_cell_ = chart_.cell_at(pressed_at_);
}

void LineView::mouseMoveEvent(QMouseEvent* event) {
  if (!chart_.line) return;
  if (event->buttons() != Qt::NoButton) {
    dragged_ = dragged_ || (event->position() - pressed_at_).manhattanLength() >= 3;
    chart_.put(held_cell_, event->position());
  }
  chart_.probe = chart_.probe_at(event->position());
  redraw();
}

void LineView::mouseReleaseEvent(QMouseEvent* event) {
  if (!chart_.line || dragged_ || event->button() != Qt::LeftButton) return;
  const std::optional<print::PlacedGlyph> probe = chart_.probe_at(event->position());
  if (probe && probe->glyph != print::Font::space) document_.choose_glyph(probe->glyph);
}

void LineView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  dragged_ = true;
  fit();
}

void LineView::wheelEvent(QWheelEvent* event) {
  constexpr double widest_cell = 12;
  if (!chart_.line) return;
  const QPointF cell = chart_.cell_at(event->position());
  const double most = std::max(chart_.zoom * widest_cell / chart_.cell(0, 0).width(), 1.0);
  chart_.zoom = std::clamp(chart_.zoom * std::pow(1.25, event->angleDelta().y() / 120.0), 1.0, most);
  chart_.put(cell, event->position());
  chart_.probe = chart_.probe_at(event->position());
  redraw();
}

}  // namespace urchin::ui
