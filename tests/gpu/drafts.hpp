#pragma once

#include "core/project/row_set.hpp"
#include "gpu/cloud/drawing.hpp"
#include "tests/gpu/helpers.hpp"

namespace urchin::test {

inline cloud::Draft draft_of(std::span<const Vec3> positions, const cloud::NormalsOptions& options = {},
                             BackendChoice backend = chosen_backend()) {
  return cloud::fresh_draft(cloud::model_of(compute(positions, options, backend), Progress()));
}

/// Down the z axis from (0, 0, 5), at 400 by 400 pixels; a unit at the origin is 100 of them.
inline Sight from_above(bool perspective = true) {
  return {.eye = {0, 0, 5},
          .perspective = perspective,
          .focal = perspective ? 500.0F : 100.0F,
          .width = 400,
          .height = 400};
}

inline cloud::part::Area rectangle(const Sight& sight, int left, int top, int width, int height,
                                   bool through) {
  return {sight,
          {left, top, width, height, std::vector<std::uint8_t>(static_cast<std::size_t>(width * height), 1)},
          through};
}

inline std::vector<std::uint32_t> rows_selected(const cloud::Draft& draft) {
  return project::RowSet(cloud::selected_rows(draft)).rows();
}

// The draft with its selection as its only edit.

inline cloud::Draft flipped(const cloud::Draft& draft) {
  return with_edits(draft, {.flipped = selected_rows(draft), .chosen = selected_rows(draft)});
}

inline cloud::Draft deleted(const cloud::Draft& draft) {
  return with_edits(draft, {.deleted = selected_rows(draft)});
}

/// Two pins that turn a part of a ball, around its lowest x, inside out.
inline cloud::NormalsOptions tearing_pins(const SampledSurface& ball) {
  const auto [left, right] = std::ranges::minmax_element(ball.normals, {}, &Vec3::x);
  return {.pins = {{static_cast<std::size_t>(left - ball.normals.begin()), *left * -1},
                   {static_cast<std::size_t>(right - ball.normals.begin()), *right}}};
}

}  // namespace urchin::test
