#include "ui/view/overlays.hpp"

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QStyle>
#include <array>
#include <utility>

namespace urchin::ui {

Overlay overlay_around(const QPolygonF& places, int margin, const QRect& view,
                       std::function<void(QPainter&)> paint) {
  if (places.empty()) return {};
  const QRect area =
      (places.boundingRect().adjusted(-margin, -margin, margin, margin) & view).toAlignedRect();
  return {.size = area.size(),
          .inset = area.topLeft(),
          .paint = [area, paint = std::move(paint)](QPainter& painter) {
            painter.translate(-area.topLeft());
            paint(painter);
          }};
}

Overlay Overlays::named(const QString& name) const {
  return entries_.contains(name) ? entries_.at(name).overlay : Overlay();
}

void Overlays::set(const QString& name, Overlay overlay) {
  Entry& entry = entries_[name];
  entry.overlay = std::move(overlay);
  entry.painted_ratio = 0;
}

void Overlays::repaint() {
  for (auto& [name, entry] : entries_) entry.painted_ratio = 0;
}

void Overlays::upload(Entry& entry, const Canvas& canvas, QSize pixels) {
  QImage image(pixels, QImage::Format_ARGB32_Premultiplied);
  image.setDevicePixelRatio(canvas.pixel_ratio);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.setRenderHint(QPainter::Antialiasing);
  entry.overlay.paint(painter);
  painter.end();
  QOpenGLFunctions_3_3_Core& gl = *canvas.gl;
  gl.glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, pixels.width(), pixels.height(), 0, GL_BGRA, GL_UNSIGNED_BYTE,
                  image.constBits());
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl.glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  entry.painted_ratio = canvas.pixel_ratio;
}

void Overlays::draw(const Canvas& canvas) {
  QOpenGLFunctions_3_3_Core& gl = *canvas.gl;
  vtkShaderProgram& program = begin(canvas);
  const QRect whole({0, 0}, canvas.target_size());
  gl.glViewport(0, 0, whole.width(), whole.height());
  gl.glDisable(GL_DEPTH_TEST);
  gl.glEnable(GL_BLEND);
  gl.glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  for (auto& [name, entry] : entries_) {
    const Overlay& overlay = entry.overlay;
    if (overlay.size.isEmpty()) continue;
    const QPoint inset = overlay.inset * canvas.pixel_ratio;
    const QRect place =
        QStyle::alignedRect(Qt::LeftToRight, overlay.corner, overlay.size * canvas.pixel_ratio,
                            whole.adjusted(inset.x(), inset.y(), -inset.x(), -inset.y()));
    if (entry.texture == 0) gl.glGenTextures(1, &entry.texture);
    gl.glBindTexture(GL_TEXTURE_2D, entry.texture);
    if (entry.painted_ratio != canvas.pixel_ratio) upload(entry, canvas, place.size());
    const std::array area{static_cast<float>(place.left()), static_cast<float>(place.top()),
                          static_cast<float>(place.width()), static_cast<float>(place.height())};
    program.SetUniform4f("area", area.data());
    gl.glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
  gl.glBindTexture(GL_TEXTURE_2D, 0);
  end();
}

void Overlays::release() {
  Layer::release();
  for (auto& [name, entry] : entries_) {
    QOpenGLContext::currentContext()->functions()->glDeleteTextures(1, &entry.texture);
    entry.texture = 0;
  }
  repaint();
}

}  // namespace urchin::ui
