#include "gpu/cloud/raster.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "gpu/cloud/editing/kernels.hpp"

namespace urchin::cloud {

bool in_sight(const Tile& tile, const Sight& sight) {
  const Vec3 half = (tile.box.high - tile.box.low) * 0.5F;
  const auto spread_along = [half](Vec3 normal) {
    return std::abs(normal.x) * half.x + std::abs(normal.y) * half.y + std::abs(normal.z) * half.z;
  };
  const float along_slab = dot(tile.box.centre(), sight.slab.normal);
  const float slack = 1.001F * spread_along(sight.slab.normal) + 1e-6F;
  if (along_slab + slack < sight.slab.low || along_slab - slack > sight.slab.high) return false;

  const Vec3 offset = tile.box.centre() - sight.eye;
  const auto reaches_in = [&](Vec3 outward, float pixels) {
    const float extent = pixels / 2 / sight.focal;
    const Vec3 normal = sight.perspective ? outward - sight.forward * extent : outward;
    return dot(offset, normal) - spread_along(normal) - 2 * tile.radius <= (sight.perspective ? 0 : extent);
  };
  return reaches_in(sight.right, sight.width) && reaches_in(sight.right * -1, sight.width) &&
         reaches_in(sight.up, sight.height) && reaches_in(sight.up * -1, sight.height);
}

Buffer<Fragment> rasterise(const Draft& draft, const RasterView& view) {
  constexpr float near_radius = 4;  // in pixels
  const Model& model = *draft.model;
  const Sight& sight = view.sight;
  if (view.values != nullptr && view.values->size() != model.size())
    throw Error("there is not one value for each point");
  RasterTiles tiles;
  for (std::uint32_t index = 0; index < model.tiles.size(); ++index) {
    const Tile& tile = model.tiles[index];
    if (!in_sight(tile, sight)) continue;
    const float breadth = tile.radius * std::sqrt(static_cast<float>(model.tile_size));
    const float nearest = sight.perspective ? length(tile.middle - sight.eye) - breadth : 1;
    (tile.radius * view.point_scale * sight.focal > near_radius * nearest ? tiles.near : tiles.far)
        .push_back(index);
  }
  return URCHIN_DISPATCH(model.device(), rasterise_tiles, draft, view, tiles);
}

}  // namespace urchin::cloud
