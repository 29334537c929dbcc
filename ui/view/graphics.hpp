#pragma once

#include <QString>

namespace urchin::ui {

/// What draws the window.
struct Graphics {
  QString renderer;  ///< Empty when there is no OpenGL 3.3.
  bool software = false;
};

/// The first call must come from the GUI thread.
[[nodiscard]] const Graphics& graphics();

}  // namespace urchin::ui
