#include "ui/view/layer.hpp"

#include <array>

#include <vtkOpenGLShaderCache.h>

#include "core/error.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// VTK replaces the marked comments with the version line and the declaration of gl_FragData.
std::string shader_source(const QString& shared, const QString& file, const char* declarations) {
  return ("//VTK::System::Dec\n" + QString(declarations) + resource_text(":/shaders/common.glsl") +
          (shared.isEmpty() ? "" : resource_text(":/shaders/" + shared)) + resource_text(":/shaders/" + file))
      .toStdString();
}

}  // namespace

Layer::Layer(const QString& name, const QString& shared)
    : vertex_source_(shader_source(shared, name + ".vert", "")),
      fragment_source_(shader_source(shared, name + ".frag", "//VTK::Output::Dec\n")) {}

vtkShaderProgram& Layer::begin(const Canvas& canvas) {
  vtkShaderProgram* const program =
      canvas.shaders->ReadyShaderProgram(vertex_source_.c_str(), fragment_source_.c_str(), "");
  if (program == nullptr) throw Error("the graphics driver rejected a shader");
  vertex_array_->Bind();

  const Sight& sight = canvas.sight;
  program->SetUniform3f("eye", &sight.eye.x);
  program->SetUniform3f("right", &sight.right.x);
  program->SetUniform3f("up", &sight.up.x);
  program->SetUniform3f("forward", &sight.forward.x);
  program->SetUniformi("perspective", sight.perspective ? 1 : 0);
  program->SetUniformf("focal", sight.focal * canvas.pixel_ratio);
  program->SetUniformf("pixel_ratio", canvas.pixel_ratio);
  program->SetUniformf("pivot_depth", canvas.pivot_depth);
  program->SetUniform3f("slab_normal", &sight.slab.normal.x);
  set_pair(*program, "slab", sight.slab.low, sight.slab.high);
  program->SetUniformi("hides_backs", sight.hides_backs ? 1 : 0);
  const QSize size = canvas.target_size();
  set_pair(*program, "viewport", static_cast<float>(size.width()), static_cast<float>(size.height()));
  return *program;
}

void Layer::feed(vtkShaderProgram& program, const char* name, const GlBuffer& buffer, int components,
                 std::size_t stride, int type) {
  if (!vertex_array_->AddAttributeArray(&program, buffer.object(), name, 0, stride, type, components, false))
    throw Error(std::string("a shader has no input called ") + name);
}

void Layer::set_colour(vtkShaderProgram& program, const char* name, const QColor& colour) {
  const std::array channels{colour.redF(), colour.greenF(), colour.blueF()};
  program.SetUniform3f(name, channels.data());
}

void Layer::set_ramp(vtkShaderProgram& program, std::span<const QColor> stops) {
  for (std::size_t stop = 0; stop < stops.size(); ++stop)
    set_colour(program, ("ramp[" + std::to_string(stop) + "]").c_str(), stops[stop]);
}

void Layer::set_pair(vtkShaderProgram& program, const char* name, float first, float second) {
  const std::array pair{first, second};
  program.SetUniform2f(name, pair.data());
}

}  // namespace urchin::ui
