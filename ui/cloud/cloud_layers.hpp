#pragma once

#include <cstddef>
#include <memory>

#include "ui/cloud/cloud_jobs.hpp"
#include "ui/cloud/cloud_style.hpp"
#include "ui/view/scene_view.hpp"

namespace urchin::ui {

/// The most that is drawn in a frame, so that the window keeps responding. The rest is thinned evenly.
struct DrawingBudget {
  std::size_t points;
  std::size_t normals;
  std::size_t edges;

  /// For what draws this window.
  [[nodiscard]] static DrawingBudget current();

  [[nodiscard]] std::size_t point_stride(std::size_t count) const;
  [[nodiscard]] std::size_t normal_stride(std::size_t count) const;
};

// `style` is read at every frame, and must outlive the scene.

/// A cloud that has no normals yet: dots, coloured by height.
[[nodiscard]] std::unique_ptr<Scene> preview_scene(std::shared_ptr<const CloudDocument> document,
                                                   const CloudStyle& style);

[[nodiscard]] std::unique_ptr<Scene> result_scene(std::shared_ptr<const CloudResult> result,
                                                  const Box& bounds, const CloudStyle& style);

}  // namespace urchin::ui
