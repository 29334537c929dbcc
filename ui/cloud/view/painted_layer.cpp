#include "ui/cloud/view/painted_layer.hpp"

namespace urchin::ui {
namespace {

/// As the shader numbers them.
enum class Paint : std::uint8_t { by_height, by_side, by_direction, by_number, by_value, by_colour };

Paint paint_for(Colouring::Kind kind) {
  switch (kind) {
    case Colouring::Kind::height:
      return Paint::by_height;
    case Colouring::Kind::side:
      return Paint::by_side;
    case Colouring::Kind::direction:
      return Paint::by_direction;
    case Colouring::Kind::component:
    case Colouring::Kind::patch:
      return Paint::by_number;
    case Colouring::Kind::file_colours:
    case Colouring::Kind::classes:
      return Paint::by_colour;
    default:
      return Paint::by_value;
  }
}

}  // namespace

void PaintedLayer::set_paint(vtkShaderProgram& program, const Splats& splats) {
  program.SetUniformi("paint", static_cast<int>(paint_for(splats.colouring)));
  set_ramp(program, splats.ramp);
  set_pair(program, "range", splats.range.low, splats.range.high);
  program.SetUniformf("calm_size", splats.calm.size);
  set_colour(program, "calm_colour", splats.calm.colour);
  set_colour(program, "front_colour", cloud_colours::front);
  set_colour(program, "back_colour", cloud_colours::back);
  set_colour(program, "no_value_colour", cloud_colours::no_normal);
}

void PaintedLayer::set_point_paint(vtkShaderProgram& program, const Splats& splats, const Canvas& canvas) {
  set_paint(program, splats);
  program.SetUniformi("sided", splats.draft.model->has_normals && splats.is_current ? 1 : 0);
  program.SetUniformi("selection_bit", splats.is_current ? cloud::mark::selected : 0);
  program.SetUniformf("backdrop", splats.backdrop ? 1 : 0);
  set_colour(program, "backdrop_colour", canvas.ground);
}

}  // namespace urchin::ui
