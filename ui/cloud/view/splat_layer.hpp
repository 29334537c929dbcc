#pragma once

#include <span>
#include <vector>

#include "ui/cloud/view/detail.hpp"
#include "ui/cloud/view/painted_layer.hpp"

namespace urchin::ui {

/// A cloud's points, as discs in their planes, which OpenGL draws from its own copy of them.
class SplatLayer : public PaintedLayer {
 public:
  SplatLayer() : PaintedLayer("splat") {}

  /// Points its buffers at the arrays of `splats`, and lists them.
  [[nodiscard]] std::vector<GlBuffer*> show(Splats splats);
  /// Returns the number of points that it drew.
  std::size_t draw(const Canvas& canvas, std::span<const TileDetail> tiles);
  void release() override;

 private:
  void bind_samples(std::uint32_t tile_size);

  Splats splats_;
  GlBuffer points_;
  GlBuffer planes_;
  GlBuffer footprints_;
  GlBuffer marks_;
  GlBuffer values_;
  /// For each level in turn, the slots within a tile that it draws.
  vtkNew<vtkOpenGLBufferObject> samples_;
  std::uint32_t sampled_size_ = 0;
};

}  // namespace urchin::ui
