#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/sight.hpp"
#include "gpu/cloud/raster.hpp"

// Level of detail. Every 2^level-th point of a tile is an even sample of it, since points lie along a curve.

namespace urchin::ui {

struct TileDetail {
  std::uint32_t tile;
  std::uint32_t level;
};

[[nodiscard]] std::size_t points_drawn(const cloud::Model& model, TileDetail detail);

/// The tiles in sight, thinned until `budget` points remain, so that they lie evenly on the screen:
/// near tiles keep more than far ones. Each tile keeps one point at least.
[[nodiscard]] std::vector<TileDetail> choose_detail(const cloud::Model& model, const Sight& sight,
                                                    std::size_t budget);

}  // namespace urchin::ui
