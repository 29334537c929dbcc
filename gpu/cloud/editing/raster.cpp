// The kernels of raster.hpp.

#include "gpu/cloud/editing/splat.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;
using std::uint64_t;

/// The threads that share the rows of a near point's disc.
constexpr uint32_t threads_a_disc = 16;
/// The far points that one thread draws. Fewer contend for the same pixels, and more scatter a warp's reads.
constexpr uint32_t points_a_run = 4;

struct Rasteriser {
  /// Points with a smaller radius than this, in pixels, lie so close that one pixel each leaves no holes.
  static constexpr float least_disc = 0.45F;

  DraftView view;
  Sight sight;
  float pixel_ratio;
  float point_scale;
  bool only_selected;
  uint32_t count;
  uint32_t tile_size;
  uint64_t* fronts;

  [[nodiscard]] constexpr std::size_t pixel_at(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(sight.width) + static_cast<std::size_t>(x);
  }

  [[nodiscard]] URCHIN_PORTABLE bool shows(uint32_t slot, const Splat& splat) const {
    return sight.frames(splat.spot, splat.radius) && (!only_selected || view.has(slot, mark::selected));
  }

  /// Draws every `step`th row of the disc, from its row `first`.
  URCHIN_PORTABLE void draw_disc(uint32_t slot, Splat splat, int first, int step) const {
    splat.radius = std::max({splat.radius, 0.8F * pixel_ratio, 0.75F});
    splat.tilt(view.normal(slot), sight);
    const auto from = [](float edge) { return static_cast<int>(std::max(edge + 0.5F, 0.0F)); };
    const auto until = [](float edge, float size) { return static_cast<int>(std::min(edge + 0.5F, size)); };
    const int end_x = until(splat.spot.x + splat.radius, sight.width);
    const int end_y = until(splat.spot.y + splat.radius, sight.height);
    const float to_share = 1 / (splat.radius * splat.radius);
    const float to_units = 1 / splat.spot.scale;
    for (int y = from(splat.spot.y - splat.radius) + first; y < end_y; y += step) {
      for (int x = from(splat.spot.x - splat.radius); x < end_x; ++x) {
        const float centre_x = static_cast<float>(x) + 0.5F;
        const float centre_y = static_cast<float>(y) + 0.5F;
        const float recess = splat.recess(centre_x, centre_y);
        const float from_centre = (splat.squared_gap(centre_x, centre_y) + recess * recess) * to_share;
        if (from_centre > 1 && splat.radius > 1.01F) continue;
        // Slightly domed, so that of two discs in one plane the nearer centre wins.
        const float depth = splat.spot.depth + (recess + 0.12F * from_centre * splat.radius) * to_units;
        gpu::lower_to(fronts[pixel_at(x, y)], ranked(depth, slot));
      }
    }
  }

  /// Points that follow each other along the curve often share a pixel, and then one offer does for them all.
  URCHIN_PORTABLE void draw_run(uint32_t first) const {
    std::size_t pixel = 0;
    uint64_t best = nothing_seen;
    for (uint32_t slot = first; slot < std::min(first + points_a_run, count); ++slot) {
      const Splat splat(view, slot, sight, point_scale, pixel_ratio);
      if (!shows(slot, splat)) continue;
      if (splat.radius >= least_disc) {
        draw_disc(slot, splat, 0, 1);
        continue;
      }
      const Spot& spot = splat.spot;
      if (spot.x < 0 || spot.y < 0 || spot.x >= sight.width || spot.y >= sight.height) continue;
      const std::size_t own = pixel_at(static_cast<int>(spot.x), static_cast<int>(spot.y));
      if (own != pixel && best != nothing_seen) {
        gpu::lower_to(fronts[pixel], best);
        best = nothing_seen;
      }
      pixel = own;
      best = std::min(best, ranked(spot.depth, slot));
    }
    if (best != nothing_seen) gpu::lower_to(fronts[pixel], best);
  }

  URCHIN_PORTABLE void draw_share(uint32_t slot, uint32_t share) const {
    if (slot >= count) return;
    const Splat splat(view, slot, sight, point_scale, pixel_ratio);
    if (shows(slot, splat)) draw_disc(slot, splat, static_cast<int>(share), threads_a_disc);
  }
};

struct Resolve {
  DraftView view;
  const float* values;  ///< May be null.
  const uint64_t* fronts;

  URCHIN_PORTABLE Fragment operator()(uint32_t pixel) const {
    const uint64_t front = fronts[pixel];
    if (front == nothing_seen) return {0, 0, 0, -1};
    const auto slot = static_cast<uint32_t>(front);
    const Vec3 normal = view.normal(slot);
    const auto byte = [](float part) { return static_cast<uint32_t>(128.5F + 127 * part); };
    return {value_ranked(front), values != nullptr ? values[slot] : view.position(slot).z,
            static_cast<float>(byte(normal.x) << 16U | byte(normal.y) << 8U | byte(normal.z)),
            static_cast<float>(view.marks[slot])};
  }
};

void draw_far(Device& device, const Rasteriser& rasteriser, std::span<const uint32_t> numbers) {
  const auto tile_buffer = Buffer<uint32_t>::to_read(device, numbers);
  const uint32_t* tiles = tile_buffer.data();
  const uint32_t runs = rasteriser.tile_size / points_a_run;
  gpu::for_each_index(device, numbers.size() * runs, [=] URCHIN_PORTABLE(uint32_t index) {
    rasteriser.draw_run(tiles[index / runs] * rasteriser.tile_size + index % runs * points_a_run);
  });
}

void draw_near(Device& device, const Rasteriser& rasteriser, std::span<const uint32_t> numbers) {
  const auto tile_buffer = Buffer<uint32_t>::to_read(device, numbers);
  const uint32_t size = rasteriser.tile_size;
  const std::size_t batch =
      (std::size_t{1} << 31U) / threads_a_disc / size;  // so that its threads can be counted
  for (std::size_t first = 0; first < numbers.size(); first += batch) {
    const uint32_t* tiles = tile_buffer.data() + first;
    gpu::for_each_index(device, std::min(batch, numbers.size() - first) * size * threads_a_disc,
                        [=] URCHIN_PORTABLE(uint32_t index) {
                          const uint32_t point = index / threads_a_disc;
                          rasteriser.draw_share(tiles[point / size] * size + point % size,
                                                index % threads_a_disc);
                        });
  }
}

}  // namespace

template <>
Buffer<Fragment> rasterise_tiles<gpu::this_backend>(const Draft& draft, const RasterView& view,
                                                    const RasterTiles& tiles) {
  const Model& model = *draft.model;
  Device& device = model.device();
  const auto pixels =
      static_cast<std::size_t>(view.sight.width) * static_cast<std::size_t>(view.sight.height);
  Buffer<uint64_t> fronts = gpu::filled(device, pixels, nothing_seen);
  const Rasteriser rasteriser{DraftView(draft), view.sight,         view.pixel_ratio,
                              view.point_scale, view.only_selected, static_cast<uint32_t>(model.size()),
                              model.tile_size,  fronts.data()};
  draw_near(device, rasteriser, tiles.near);
  draw_far(device, rasteriser, tiles.far);
  return gpu::tabulate<Fragment>(
      device, pixels,
      Resolve{DraftView(draft), view.values != nullptr ? view.values->data() : nullptr, fronts.data()});
}

}  // namespace urchin::cloud
