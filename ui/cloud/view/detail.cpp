#include "ui/cloud/view/detail.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace urchin::ui {

std::size_t points_drawn(const cloud::Model& model, TileDetail detail) {
  const std::size_t size =
      std::min<std::size_t>(model.tile_size, model.size() - std::size_t{detail.tile} * model.tile_size);
  return ((size - 1) >> detail.level) + 1;
}

std::vector<TileDetail> choose_detail(const cloud::Model& model, const Sight& sight, std::size_t budget) {
  std::vector<TileDetail> chosen;
  std::vector<float> crowding;  // log2 of the points that share a pixel, give or take a constant
  for (std::uint32_t index = 0; index < model.tiles.size(); ++index) {
    const cloud::Tile& tile = model.tiles[index];
    if (!in_sight(tile, sight)) continue;
    const float nearest = tile.radius * std::sqrt(static_cast<float>(model.tile_size));
    const float distance = sight.perspective ? std::max(length(tile.middle - sight.eye), nearest) : 1;
    chosen.push_back({index, 0});
    crowding.push_back(std::clamp(2 * std::log2(std::max(distance, 1e-20F) / std::max(tile.radius, 1e-20F)),
                                  -100.0F, 100.0F));
  }

  const auto coarsest = static_cast<float>(std::countr_zero(model.tile_size));
  const auto thin_above = [&](float allowed) {
    std::size_t points = 0;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      chosen[index].level = static_cast<std::uint32_t>(std::clamp(crowding[index] - allowed, 0.0F, coarsest));
      points += points_drawn(model, chosen[index]);
    }
    return points;
  };
  float too_many = 128;
  float few_enough = -128;
  if (thin_above(too_many) <= budget) return chosen;
  while (too_many - few_enough > 0.05F) {
    const float middle = (too_many + few_enough) / 2;
    (thin_above(middle) <= budget ? few_enough : too_many) = middle;
  }
  thin_above(few_enough);
  return chosen;
}

}  // namespace urchin::ui
