#pragma once

#include "gpu/cloud/raster.hpp"
#include "gpu/gl_link.hpp"
#include "ui/cloud/view/painted_layer.hpp"

namespace urchin::ui {

/// Every point of a cloud, rasterised where the cloud is. OpenGL gets a fragment for each pixel, and no copy
/// of the points, so one layer draws any number of clouds in turn.
class RasterLayer : public PaintedLayer {
 public:
  RasterLayer() : PaintedLayer("raster") {}

  void draw(const Canvas& canvas, const Splats& splats);
  void release() override;

 private:
  void hand_over(const gpu::Buffer<cloud::Fragment>& fragments, TransferRoute& route);

  vtkNew<vtkOpenGLBufferObject> fragments_;
  std::size_t bytes_ = 0;
  GLuint texture_ = 0;
  gpu::GlLink link_;
  gpu::DeviceInfo linked_;  ///< The device that a link was last sought for.
  std::string why_no_link_;
};

}  // namespace urchin::ui
