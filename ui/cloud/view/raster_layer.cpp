#include "ui/cloud/view/raster_layer.hpp"

#include <QOpenGLContext>
#include <QOpenGLFunctions>

#include "core/error.hpp"

namespace urchin::ui {

void RasterLayer::hand_over(const gpu::Buffer<cloud::Fragment>& fragments, TransferRoute& route) {
  gpu::Device& device = *fragments.device();
  if (bytes_ != fragments.bytes() || linked_.backend != device.backend() ||
      linked_.index != device.info().index) {
    link_ = nullptr;
    bytes_ = 0;
    allocate_gl_buffer(*fragments_, fragments.bytes(), vtkOpenGLBufferObject::DynamicDraw);
    bytes_ = fragments.bytes();
    linked_ = device.info();
    try {
      route.require_interop();
      link_ = gpu::link_to_gl_buffer(device, static_cast<unsigned>(fragments_->GetHandle()));
    } catch (const Error& error) {
      why_no_link_ = error.what();
    }
  }
  if (link_) {
    link_(device, fragments.data(), bytes_);
    route.direct_bytes += bytes_;
    return;
  }
  if (!fragments_->UploadRange(fragments.download().data(), 0, fragments.size(),
                               vtkOpenGLBufferObject::ArrayBuffer))
    throw Error("uploading to the graphics card failed: " + fragments_->GetError());
  route.uploaded_bytes += bytes_;
  route.why_uploaded = why_no_link_;
}

void RasterLayer::draw(const Canvas& canvas, const Splats& splats) {
  cloud::RasterView view{canvas.sight, canvas.pixel_ratio, splats.point_scale, splats.values.get(),
                         splats.only_selected};
  view.sight.focal *= canvas.pixel_ratio;
  view.sight.width = static_cast<float>(canvas.target_size().width());
  view.sight.height = static_cast<float>(canvas.target_size().height());
  hand_over(cloud::rasterise(splats.draft, view), *canvas.route);

  QOpenGLFunctions_3_3_Core& gl = *canvas.gl;
  vtkShaderProgram& program = begin(canvas);
  set_point_paint(program, splats, canvas);
  if (texture_ == 0) gl.glGenTextures(1, &texture_);
  gl.glBindTexture(GL_TEXTURE_BUFFER, texture_);
  gl.glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, static_cast<GLuint>(fragments_->GetHandle()));
  program.SetUniformi("fragments", 0);
  gl.glDrawArrays(GL_TRIANGLES, 0, 3);
  gl.glBindTexture(GL_TEXTURE_BUFFER, 0);
  end();
}

void RasterLayer::release() {
  Layer::release();
  link_ = nullptr;
  QOpenGLContext::currentContext()->functions()->glDeleteTextures(1, &texture_);
  texture_ = 0;
  fragments_->ReleaseGraphicsResources();
  bytes_ = 0;
}

}  // namespace urchin::ui
