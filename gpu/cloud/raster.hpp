#pragma once

#include <cstdint>
#include <vector>

#include "gpu/cloud/draft.hpp"

// Draws every point of a draft without OpenGL, which takes far longer over a point than a kernel does. Each
// point offers its depth and its slot to the pixels that it covers, by an atomic minimum, and each pixel then
// looks up the point that won: Schütz, Kerbl and Wimmer's method (2022), with discs for points that are
// large.

namespace urchin::cloud {

/// What one pixel shows. It is four floats, which any shader can read, and raster.frag colours it.
struct alignas(16) Fragment {
  float depth;
  float value;   ///< To colour by; without values, the height.
  float normal;  ///< As edited. Its three bytes, x first, each count from 128 in 127ths.
  float marks;   ///< Negative where there is no point.

  friend constexpr bool operator==(const Fragment&, const Fragment&) = default;
};

struct RasterView {
  Sight sight;            ///< In the picture's pixels, of which it has a whole number each way.
  float pixel_ratio = 1;  ///< The picture's pixels to one of the window's.
  float point_scale = 1;
  const gpu::Buffer<float>* values = nullptr;  ///< By slot.
  bool only_selected = false;
};

/// The numbers of the tiles in sight, by how their work is shared out.
struct RasterTiles {
  std::vector<std::uint32_t> far;   ///< A thread draws several points.
  std::vector<std::uint32_t> near;  ///< Several threads draw a point.
};

/// Whether any splat of the tile may show.
[[nodiscard]] bool in_sight(const Tile& tile, const Sight& sight);

/// Row by row from the top. The picture does not depend on the back end, nor on the order of the threads.
[[nodiscard]] gpu::Buffer<Fragment> rasterise(const Draft& draft, const RasterView& view);

}  // namespace urchin::cloud
