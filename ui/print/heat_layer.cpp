#include "ui/print/heat_layer.hpp"

#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <format>

#include "core/print/page/heat_export.hpp"

namespace urchin::ui {

void HeatLayer::draw(const Canvas& canvas, TransferRoute& route,
                     const std::shared_ptr<const print::ReadLine>& line, const QRectF& cell,
                     const QRectF& area, float high) {
  static_assert(sizeof(print::Fit) == 2 * sizeof(float));
  fits_.mirror(std::shared_ptr<const gpu::Buffer<print::Fit>>(line, &line->device_fits));
  while (!fits_.filled()) fits_.fill(route);

  QOpenGLFunctions_3_3_Core& gl = *canvas.gl;
  vtkShaderProgram& program = begin(canvas);
  const QSize size = canvas.target_size();
  const auto pixels = [&canvas](double length) { return static_cast<float>(length) * canvas.pixel_ratio; };
  gl.glViewport(0, 0, size.width(), size.height());
  gl.glScissor(qRound(pixels(area.left())), size.height() - qRound(pixels(area.bottom())),
               qRound(pixels(area.width())), qRound(pixels(area.height())));
  gl.glEnable(GL_SCISSOR_TEST);
  gl.glDisable(GL_DEPTH_TEST);
  gl.glDisable(GL_BLEND);
  if (texture_ == 0) gl.glGenTextures(1, &texture_);
  gl.glBindTexture(GL_TEXTURE_BUFFER, texture_);
  gl.glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32F, static_cast<GLuint>(fits_.object()->GetHandle()));

  const std::size_t rows = line->fits.size() / line->strip.size();
  set_pair(program, "cells", static_cast<float>(line->strip.size()), static_cast<float>(rows));
  set_pair(program, "corner", pixels(cell.left()), pixels(cell.top()));
  set_pair(program, "cell_size", pixels(cell.width()), pixels(cell.height()));
  program.SetUniformf("high", high);
  for (std::size_t stop = 0; stop < print::heat_colours.size(); ++stop)
    set_colour(program, std::format("ramp[{}]", stop).c_str(), QColor(print::heat_colours.at(stop)));
  gl.glDrawArrays(GL_TRIANGLES, 0, 3);
  gl.glBindTexture(GL_TEXTURE_BUFFER, 0);
  gl.glDisable(GL_SCISSOR_TEST);
  end();
}

void HeatLayer::release() {
  Layer::release();
  fits_.release();
  QOpenGLContext::currentContext()->functions()->glDeleteTextures(1, &texture_);
  texture_ = 0;
}

}  // namespace urchin::ui
