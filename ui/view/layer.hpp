#pragma once

#include <QColor>
#include <QOpenGLExtraFunctions>
#include <cstddef>
#include <string>
#include <vector>

#include <vtkNew.h>
#include <vtkOpenGLVertexArrayObject.h>
#include <vtkShaderProgram.h>

#include "ui/view/gl_buffer.hpp"

class vtkRenderer;

namespace urchin::ui {

/// One thing drawn from device arrays by one pair of shaders. VTK's own mappers would rebuild
/// their buffers from host arrays, so a layer binds and draws its buffers itself.
class Layer {
 public:
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  [[nodiscard]] virtual bool visible() const = 0;

  /// Draws nothing, and returns false, while its buffers are still being filled.
  bool render(vtkRenderer& renderer, TransferRoute& route);
  void release();

 protected:
  /// Feeds a shader's input from a buffer.
  struct Attribute {
    const char* name;
    GlBuffer* buffer;
    int components;
    std::size_t stride;
    int type = VTK_FLOAT;
    bool per_instance = false;
  };

  /// File names among the resources; common.glsl comes before both.
  struct Shaders {
    const char* vertex;
    const char* fragment;
  };

  Layer(Shaders shaders, std::vector<Attribute> attributes, GlBuffer* indices = nullptr);

  /// Sets the layer's own uniforms and draws. The camera's are set, and the buffers bound.
  virtual void draw(vtkShaderProgram& program, QOpenGLExtraFunctions& gl) const = 0;

  static void set_colour(vtkShaderProgram& program, const char* name, const QColor& colour);

 private:
  [[nodiscard]] std::vector<GlBuffer*> buffers() const;

  std::string vertex_source_;
  std::string fragment_source_;
  std::vector<Attribute> attributes_;
  GlBuffer* indices_;
  vtkNew<vtkOpenGLVertexArrayObject> vertex_array_;
};

}  // namespace urchin::ui
