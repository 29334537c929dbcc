#pragma once

#include <QColor>
#include <cstddef>
#include <span>
#include <string>

#include <QOpenGLFunctions_3_3_Core>
#include <vtkNew.h>
#include <vtkOpenGLVertexArrayObject.h>
#include <vtkShaderProgram.h>

#include "core/sight.hpp"
#include "ui/view/gl_buffer.hpp"

class vtkOpenGLShaderCache;

namespace urchin::ui {

/// What a layer draws with. Its target is bound.
struct Canvas {
  QOpenGLFunctions_3_3_Core* gl;
  vtkOpenGLShaderCache* shaders;
  Sight sight;  ///< In the window's pixels.
  float pivot_depth;
  float pixel_ratio = 1;           ///< The target's pixels to one of the window's.
  QColor ground{};                 ///< Of the background.
  TransferRoute* route = nullptr;  ///< For a layer that transfers as it draws.

  [[nodiscard]] bool is_dark() const { return ground.lightness() < 128; }
  [[nodiscard]] QSize target_size() const {
    return QSizeF(sight.width * pixel_ratio, sight.height * pixel_ratio).toSize().expandedTo({1, 1});
  }
};

/// One thing drawn from device arrays by one pair of shaders. VTK's own mappers would rebuild
/// their buffers from host arrays, so a layer binds and draws its buffers itself.
class Layer {
 public:
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  /// Needs the view's context to be current.
  virtual void release() { vertex_array_->ReleaseGraphicsResources(); }

 protected:
  /// `name`.vert and `name`.frag are among the resources; common.glsl comes before both, and then `shared`
  /// if it is given.
  explicit Layer(const QString& name, const QString& shared = {});

  /// Binds the shaders and the vertex array, and sets the camera's uniforms.
  vtkShaderProgram& begin(const Canvas& canvas);
  void end() { vertex_array_->Release(); }

  /// Feeds a shader's input from a buffer.
  void feed(vtkShaderProgram& program, const char* name, const GlBuffer& buffer, int components,
            std::size_t stride, int type = VTK_FLOAT);

  static void set_colour(vtkShaderProgram& program, const char* name, const QColor& colour);
  static void set_ramp(vtkShaderProgram& program, std::span<const QColor> stops);
  static void set_pair(vtkShaderProgram& program, const char* name, float first, float second);

 private:
  std::string vertex_source_;
  std::string fragment_source_;
  vtkNew<vtkOpenGLVertexArrayObject> vertex_array_;
};

}  // namespace urchin::ui
