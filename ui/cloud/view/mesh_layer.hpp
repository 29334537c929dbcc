#pragma once

#include <vector>

#include "gpu/mesh/mesh.hpp"
#include "ui/cloud/view/painted_layer.hpp"

namespace urchin::ui {

/// Triangles, shaded, and with their backs in the colour of the wrong side.
class MeshLayer : public PaintedLayer {
 public:
  MeshLayer() : PaintedLayer("mesh") {}

  /// A mesh item, whose `faces` name the slots of the splats' model. Lists its buffers.
  [[nodiscard]] std::vector<GlBuffer*> show(Splats splats,
                                            const std::shared_ptr<const gpu::Buffer<mesh::Triangle>>& faces);
  /// A preview, in the colours of its sides.
  [[nodiscard]] std::vector<GlBuffer*> show(const std::shared_ptr<const mesh::MeshResult>& preview);

  [[nodiscard]] std::size_t triangles() const { return faces_.bytes() / sizeof(mesh::Triangle); }
  void draw(const Canvas& canvas, std::size_t first, std::size_t count, bool wireframe);
  void release() override;

 private:
  Splats splats_;  ///< Has no draft for a preview.
  GlBuffer positions_;
  GlBuffer normals_;
  GlBuffer marks_;
  GlBuffer values_;
  GlBuffer faces_;
};

}  // namespace urchin::ui
