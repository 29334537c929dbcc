#pragma once

#include "ui/cloud/colours/colour_map.hpp"
#include "ui/view/layer.hpp"

namespace urchin::ui {

/// What is drawn, and how.
struct Splats {
  cloud::Draft draft{};  ///< Without a model, nothing.
  Colouring::Kind colouring = Colouring::Kind::side;
  Ramp ramp{};
  std::shared_ptr<const gpu::Buffer<float>> values{};
  ValueRange range{};
  Calm calm{};
  float point_scale = 1;
  bool is_current = true;      ///< Other clouds show neither their sides nor their selections.
  bool backdrop = false;       ///< Under a graph, the surface only hides the far side.
  bool only_selected = false;  ///< Over the preview of its mesh.
};

/// A layer whose shaders have paint.glsl before them.
class PaintedLayer : public Layer {
 protected:
  explicit PaintedLayer(const QString& name) : Layer(name, "paint.glsl") {}

  static void set_paint(vtkShaderProgram& program, const Splats& splats);
  /// The same, and all else that the colour of a point depends on.
  static void set_point_paint(vtkShaderProgram& program, const Splats& splats, const Canvas& canvas);
};

}  // namespace urchin::ui
