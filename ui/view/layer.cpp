#include "ui/view/layer.hpp"

#include <QOpenGLContext>
#include <array>
#include <utility>

#include <vtkMatrix3x3.h>
#include <vtkMatrix4x4.h>
#include <vtkOpenGLCamera.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkRenderer.h>

#include "core/error.hpp"
#include "ui/widgets.hpp"

namespace urchin::ui {
namespace {

/// VTK replaces the marked comments with the version line and the declaration of gl_FragData.
std::string shader_source(const QString& file, const char* declarations) {
  return ("//VTK::System::Dec\n" + QString(declarations) + resource_text(":/shaders/common.glsl") +
          resource_text(":/shaders/" + file))
      .toStdString();
}

void set_camera(vtkShaderProgram& program, vtkRenderer& renderer) {
  vtkMatrix4x4* view = nullptr;
  vtkMatrix3x3* rotation = nullptr;
  vtkMatrix4x4* projection = nullptr;
  vtkMatrix4x4* both = nullptr;
  vtkOpenGLCamera::SafeDownCast(renderer.GetActiveCamera())
      ->GetKeyMatrices(&renderer, view, rotation, projection, both);
  program.SetUniformMatrix("view", view);
  program.SetUniformMatrix("projection", projection);
  program.SetUniformf("viewport_height", static_cast<float>(renderer.GetSize()[1]));
}

}  // namespace

Layer::Layer(Shaders shaders, std::vector<Attribute> attributes, GlBuffer* indices)
    : vertex_source_(shader_source(shaders.vertex, "")),
      fragment_source_(shader_source(shaders.fragment, "//VTK::Output::Dec\n")),
      attributes_(std::move(attributes)),
      indices_(indices) {}

std::vector<GlBuffer*> Layer::buffers() const {
  std::vector<GlBuffer*> all;
  if (indices_ != nullptr) all.push_back(indices_);
  for (const Attribute& attribute : attributes_) all.push_back(attribute.buffer);
  return all;
}

bool Layer::render(vtkRenderer& renderer, TransferRoute& route) {
  auto* const window = vtkOpenGLRenderWindow::SafeDownCast(renderer.GetRenderWindow());
  vtkShaderProgram* const program =
      window->GetShaderCache()->ReadyShaderProgram(vertex_source_.c_str(), fragment_source_.c_str(), "");
  if (program == nullptr) throw Error("the graphics driver rejected a shader");

  // An index buffer can be bound, and so filled, only within a vertex array.
  vertex_array_->Bind();
  for (GlBuffer* const buffer : buffers()) {
    if (buffer->fill(route)) continue;
    vertex_array_->Release();
    return false;
  }
  for (const Attribute& attribute : attributes_) {
    if (!vertex_array_->AddAttributeArrayWithDivisor(program, attribute.buffer->object(), attribute.name, 0,
                                                     attribute.stride, attribute.type, attribute.components,
                                                     false, attribute.per_instance ? 1 : 0, false)) {
      throw Error(std::string("a shader has no input called ") + attribute.name);
    }
  }
  if (indices_ != nullptr) indices_->object()->Bind();
  set_camera(*program, renderer);
  QOpenGLExtraFunctions& gl = *QOpenGLContext::currentContext()->extraFunctions();
  gl.glEnable(GL_PROGRAM_POINT_SIZE);
  draw(*program, gl);
  vertex_array_->Release();
  return true;
}

void Layer::release() {
  vertex_array_->ReleaseGraphicsResources();
  for (GlBuffer* const buffer : buffers()) buffer->release();
}

void Layer::set_colour(vtkShaderProgram& program, const char* name, const QColor& colour) {
  const std::array channels{colour.redF(), colour.greenF(), colour.blueF()};
  program.SetUniform3f(name, channels.data());
}

}  // namespace urchin::ui
