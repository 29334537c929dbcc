#pragma once

#include <cstddef>
#include <vector>

#include "ui/view/layer.hpp"

namespace urchin::ui {

/// What a SceneView shows: a body of points, which may be too many for one frame, and lines over it.
/// The view's context is current in every call.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  virtual ~Scene() = default;

  /// Takes a short step towards being ready to draw, and says whether it is. What depends on the camera may
  /// be left as it is while that is `moving`.
  [[nodiscard]] virtual bool prepare(const Sight& sight, bool moving) = 0;
  /// All that must be filled before it draws.
  [[nodiscard]] virtual std::vector<GlBuffer*> buffers() = 0;

  /// Whether a sketch has all of it, whatever the budget.
  [[nodiscard]] virtual bool draws_all_at_once() const { return false; }

  /// Draws the whole body with about `budget` points at most, and returns how many it drew.
  virtual std::size_t sketch(const Canvas& canvas, std::size_t budget) = 0;

  /// Draws about `budget` more of all the points, from `cursor`, which starts at zero. Returns how many
  /// it drew: none once there are no more.
  virtual std::size_t draw_more(const Canvas& canvas, std::size_t& cursor, std::size_t budget) = 0;

  virtual void draw_lines(const Canvas& canvas) = 0;

  /// Gives up all that it holds in OpenGL.
  virtual void release() = 0;
};

}  // namespace urchin::ui
