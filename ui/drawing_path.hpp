#pragma once

#include <cstdint>

namespace urchin::ui {

/// What draws a cloud's points. By default it is the rasteriser for a cloud on a card, and else OpenGL.
enum class DrawingPath : std::uint8_t { automatic, rasteriser, opengl };

}  // namespace urchin::ui
