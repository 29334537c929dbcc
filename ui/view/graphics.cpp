#include "ui/view/graphics.hpp"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

namespace urchin::ui {
namespace {

Graphics probe_graphics() {
  QOffscreenSurface surface;
  surface.create();
  QOpenGLContext context;
  if (!context.create() || !context.makeCurrent(&surface) || context.format().version() < std::pair(3, 3))
    return {};
  const QString name = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
  // "NVIDIA H100/PCIe/SSE2" and "llvmpipe (LLVM 15.0.6, 256 bits)" end in details that no one needs.
  return {.renderer = name.section('/', 0, 0).section(" (", 0, 0),
          .software = name.contains("llvmpipe") || name.contains("softpipe") || name.contains("SwiftShader")};
}

}  // namespace

const Graphics& graphics() {
  static const Graphics found = probe_graphics();
  return found;
}

}  // namespace urchin::ui
