#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/cloud/draft.hpp"
#include "ui/view/camera.hpp"

// Where to stand to see something. All of it is in a cloud's local positions.

namespace urchin::ui {

[[nodiscard]] std::vector<Vec3> corners_of(const Box& box);

/// The least and the greatest distance of `points` along a unit vector; zeros if there are none.
[[nodiscard]] std::pair<float, float> span_along(std::span<const Vec3> points, Vec3 direction);

/// From the scene towards a camera that shows that outline well.
[[nodiscard]] Vec3 best_corner(std::span<const Vec3> outline);

struct SelectionView {
  Camera camera;
  std::optional<Vec3> cut{};  ///< All that is nearer than this place must be cut away.
};

enum class Approach : std::uint8_t {
  as_now,      ///< It turns only if the selection is hidden.
  from_behind  ///< To a patch that is probably wrong, and so was probably scanned from there.
};

/// Absent if nothing is selected.
[[nodiscard]] std::optional<SelectionView> view_of_selection(const cloud::Draft& draft, const Camera& now,
                                                             Approach approach);

/// A place in the open before a point, on the side that `sight` is on: halfway to the surface opposite, and
/// no farther off than `farthest`.
[[nodiscard]] Vec3 free_space_before(const cloud::Draft& draft, std::uint32_t slot, const Sight& sight,
                                     float farthest);

/// At a person's height over the floor in the middle of that outline, which is not empty.
[[nodiscard]] Vec3 place_to_stand(std::vector<Vec3> outline);

}  // namespace urchin::ui
