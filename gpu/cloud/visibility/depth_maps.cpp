#include "gpu/cloud/visibility/depth_maps.hpp"

#include <cmath>

#include <cuda/std/bit>

#include "gpu/cloud/visibility/thresholds.hpp"
#include "gpu/runtime/warps.hpp"

namespace urchin::cloud::visibility {
namespace {

using std::uint32_t;
using std::uint64_t;

/// The bits of a depth above the number of the disc there, so that the nearest disc has the least.
using Pixel = uint64_t;
constexpr Pixel empty_pixel = ~Pixel{0};

constexpr float shadow_radius(const Disc& disc) {
  return disc.radius * (disc.roughness < porous_roughness ? +shadow_radii : +rough_shadow_radii);
}

constexpr Vec3 along_axes(const View& view, Vec3 a) {
  return {dot(a, view.right), dot(a, view.up), dot(a, view.ahead)};
}
constexpr Vec3 cycled(Vec3 a) { return {a.y, a.z, a.x}; }
constexpr Vec3 products(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// A cube map for each of some views.
struct Maps {
  const Disc* discs;
  uint32_t disc_count;
  const View* views;
  uint32_t view_count;
  uint32_t side;  ///< Of a face, in pixels.
  Pixel* pixels;

  [[nodiscard]] constexpr Pixel* face(uint32_t view, uint32_t axis, bool backward) const {
    return pixels + std::size_t{6 * view + 2 * axis + (backward ? 1 : 0)} * side * side;
  }

  /// From -1 to 1 across a face, to pixels.
  [[nodiscard]] constexpr float in_pixels(float slope) const {
    return (std::max(-1.0F, std::min(slope, 1.0F)) + 1) * 0.5F * static_cast<float>(side);
  }

  /// The pixel that a ray from the view passes through.
  [[nodiscard]] URCHIN_PORTABLE Pixel pixel_at(uint32_t number, Vec3 ray) const {
    Vec3 way = along_axes(views[number], ray);
    way.z /= views[number].zoom;
    uint32_t axis = 0;
    for (; axis < 2 && std::abs(way.x) < std::max(std::abs(way.y), std::abs(way.z)); ++axis)
      way = cycled(way);
    const float over_depth = 1 / std::abs(way.x);
    const uint32_t column = std::min(static_cast<uint32_t>(in_pixels(way.y * over_depth)), side - 1);
    const uint32_t row = std::min(static_cast<uint32_t>(in_pixels(way.z * over_depth)), side - 1);
    return face(number, axis, way.x < 0)[row * side + column];
  }

  /// The cosine between `normal` and the way to a view; zero if the place is hidden or side-on. It is tested
  /// against the plane of the disc in its pixel, not the depth there, so a grazing view needs no bias.
  [[nodiscard]] URCHIN_PORTABLE float sight(uint32_t number, Vec3 place, Vec3 normal) const {
    const Vec3 ray = place - views[number].position;
    const float range = std::sqrt(dot(ray, ray));
    const float cosine = -dot(ray, normal) / range;
    if (!(std::abs(cosine) > (views[number].zoom > 2 ? +least_far_cosine : +least_cosine))) return 0;
    const Pixel pixel = pixel_at(number, ray);
    if (pixel == empty_pixel) return cosine;

    const Disc disc = discs[static_cast<uint32_t>(pixel)];
    const float radius = shadow_radius(disc);
    const Vec3 offset = place - disc.centre;
    const float height = dot(offset, disc.normal);
    const float behind = height > dot(ray, disc.normal) ? -height : height;
    if (behind < depth_tolerance * radius) return cosine;
    // On a convex surface each point lies behind its neighbours' planes, but they do not lie before its own.
    const float before = dot(offset, normal) * (cosine > 0 ? -1.0F : 1.0F);
    const float near = 2 * radius + 3 * range / (views[number].zoom * static_cast<float>(side));
    return before < depth_tolerance * radius && dot(offset, offset) < near * near ? cosine : 0;
  }
};

/// A disc in a view's axes, which are cycled so that x runs through the face that is being drawn.
struct Splat {
  Vec3 centre;
  Vec3 normal;
  Vec3 stretch;  ///< From a map's directions to true ones.
  Vec3 middle;   ///< This and the next give the box around the disc, in the map's directions.
  Vec3 extent;

  [[nodiscard]] constexpr Splat next_axis() const {
    return {cycled(centre), cycled(normal), cycled(stretch), cycled(middle), cycled(extent)};
  }
};

/// The pixels of a disc that one thread draws: those at one place in each tile of so many rows and columns.
struct PixelShare {
  uint32_t row = 0;
  uint32_t column = 0;
  uint32_t rows = 1;
  uint32_t columns = 1;
};

URCHIN_PORTABLE void keep_nearer(Pixel& pixel, Pixel offer) {
#ifdef __CUDA_ARCH__
  atomicMin(reinterpret_cast<unsigned long long*>(&pixel), offer);  // to look first would mean to wait
#else
  gpu::lower_to(pixel, offer);
#endif
}

struct DrawDisc {
  Maps maps;

  // The discs beside a view follow each other, so on a card the views do, to spread those over many warps.
  [[nodiscard]] constexpr uint32_t view_of(uint32_t index) const {
    return gpu::this_backend == Backend::cuda ? index % maps.view_count : index / maps.disc_count;
  }
  [[nodiscard]] constexpr uint32_t disc_of(uint32_t index) const {
    return gpu::this_backend == Backend::cuda ? index / maps.view_count : index % maps.disc_count;
  }

  URCHIN_PORTABLE void draw(const Splat& splat, float radius, uint32_t number, float sign, Pixel* face,
                            PixelShare share) const {
    const float far = sign * splat.middle.x + splat.extent.x;
    if (far <= 0 || std::abs(splat.middle.y) - splat.extent.y > far ||
        std::abs(splat.middle.z) - splat.extent.z > far)
      return;
    const float over_far = 1 / far;
    const float over_near = 1 / std::max(far - 2 * splat.extent.x, 1e-6F * far);
    // NOLINTBEGIN(bugprone-incorrect-roundings): these are never negative
    const auto first = [&](float edge) {
      return static_cast<uint32_t>(maps.in_pixels(std::min(edge * over_near, edge * over_far)) + 0.5F);
    };
    const auto end = [&](float edge) {
      return static_cast<uint32_t>(maps.in_pixels(std::max(edge * over_near, edge * over_far)) + 0.5F);
    };
    // NOLINTEND(bugprone-incorrect-roundings)
    const uint32_t first_column = first(splat.middle.y - splat.extent.y);
    const uint32_t end_column = end(splat.middle.y + splat.extent.y);
    const uint32_t first_row = first(splat.middle.z - splat.extent.z);
    const uint32_t end_row = end(splat.middle.z + splat.extent.z);
    const float pitch = 2 / static_cast<float>(maps.side);
    const float plane = dot(splat.centre, splat.normal);
    const Vec3 scaled = splat.stretch * plane;
    const Vec3 tilted = products(splat.stretch, splat.normal);
    for (uint32_t row = first_row + share.row; row < end_row; row += share.rows) {
      for (uint32_t column = first_column + share.column; column < end_column; column += share.columns) {
        // The ray meets the disc's plane at a depth of `plane / slant`. Most miss, and are spared the
        // division.
        const Vec3 way{sign, (static_cast<float>(column) + 0.5F) * pitch - 1,
                       (static_cast<float>(row) + 0.5F) * pitch - 1};
        const float slant = dot(way, tilted);
        if (squared_distance(products(way, scaled), splat.centre * slant) >=
            radius * radius * (slant * slant))
          continue;
        const float depth = plane / slant;
        if (depth > 0)
          keep_nearer(face[row * maps.side + column],
                      Pixel{cuda::std::bit_cast<uint32_t>(depth)} << 32U | number);
      }
    }
  }

  URCHIN_PORTABLE void operator()(uint32_t index) const {
#ifdef __CUDA_ARCH__
    // A disc beside a view covers thousands of pixels, and would keep all else waiting. The warp shares
    // those.
    if (__activemask() == gpu::whole_warp) {
      constexpr float least_width = 8;
      const View& view = maps.views[view_of(index)];
      const Disc disc = maps.discs[disc_of(index)];
      const float range = shadow_radius(disc) * static_cast<float>(maps.side) * view.zoom / least_width;
      const bool is_large = squared_distance(disc.centre, view.position) < range * range;
      const uint32_t lane = threadIdx.x % gpu::threads_abreast;
      for (uint32_t left = __ballot_sync(gpu::whole_warp, is_large ? 1 : 0); left != 0; left &= left - 1) {
        draw_share(__shfl_sync(gpu::whole_warp, index, static_cast<int>(gpu::lowest_bit(left))),
                   {lane / 8, lane % 8, 4, 8});
      }
      if (is_large) return;
    }
#endif
    draw_share(index, {});
  }

  URCHIN_PORTABLE void draw_share(uint32_t index, PixelShare share) const {
    const uint32_t view_number = view_of(index);
    const uint32_t number = disc_of(index);
    const View view = maps.views[view_number];
    const Disc disc = maps.discs[number];
    const float radius = shadow_radius(disc);
    const Vec3 centre = along_axes(view, disc.centre - view.position);
    // What a scanner touches, such as its own mount, hides nothing from it.
    if (dot(centre, centre) < radius * radius) return;
    const Vec3 normal = along_axes(view, disc.normal);
    const auto reach = [radius](float tilt) { return radius * std::sqrt(std::max(1 - tilt * tilt, 0.0F)); };
    const Vec3 squeeze{1, 1, 1 / view.zoom};
    Splat splat{centre,
                normal,
                {1, 1, view.zoom},
                products(centre, squeeze),
                products({reach(normal.x), reach(normal.y), reach(normal.z)}, squeeze)};
    for (uint32_t axis = 0; axis < 3; ++axis, splat = splat.next_axis()) {
      draw(splat, radius, number, 1, maps.face(view_number, axis, false), share);
      draw(splat, radius, number, -1, maps.face(view_number, axis, true), share);
    }
  }
};

/// Draws as many views at a time as there is room for, and calls `use(maps, first_view)`.
template <class Use>
void for_each_batch_of_maps(const Buffer<Disc>& discs, std::span<const View> views, std::size_t room,
                            const Progress& progress, const Use& use) {
  Device& device = *discs.device();
  // About one and a half pixels for each disc.
  const auto side =
      static_cast<uint32_t>(std::clamp(std::sqrt(static_cast<double>(discs.size()) / 4), 16.0, 160.0));
  const std::size_t pixels = std::size_t{6} * side * side;
  // The CPU is faster with maps that stay in its caches.
  const std::size_t most = gpu::this_backend == Backend::cpu ? 8 : views.size();
  const std::size_t batch = std::clamp<std::size_t>(room / (pixels * sizeof(Pixel) + discs.size()), 1, most);
  const auto view_buffer = Buffer<View>::upload(device, views);
  Buffer<Pixel> pixel_buffer(device, batch * pixels);
  for (std::size_t first = 0; first < views.size(); first += batch) {
    const auto count = static_cast<uint32_t>(std::min(batch, views.size() - first));
    const Maps maps{
        discs.data(),       static_cast<uint32_t>(discs.size()), view_buffer.data() + first, count, side,
        pixel_buffer.data()};
    thrust::fill_n(gpu::on(device), maps.pixels, count * pixels, empty_pixel);
    gpu::for_each_in_batches(device, count * discs.size(), 2, progress, gpu::Report::nothing, DrawDisc{maps});
    use(maps, first);
  }
}

Buffer<std::int8_t> sight_batch(Device& device, Maps maps) {
  return gpu::tabulate<std::int8_t>(
      device, std::size_t{maps.view_count} * maps.disc_count, [=] URCHIN_PORTABLE(uint32_t index) {
        const Disc disc = maps.discs[index % maps.disc_count];
        return static_cast<std::int8_t>(full_cosine *
                                        maps.sight(index / maps.disc_count, disc.centre, disc.normal));
      });
}

/// Sums of the views' weighted cosines.
struct Light {
  float balance;
  float total;
};

struct AddLight {
  Maps maps;
  SurfaceView surface;
  Light* lights;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    const Vec3 place = surface.sheets[slot].position;
    const Vec3 normal = surface.planes[slot].normal;
    Light light = lights[slot];
    for (uint32_t view = 0; view < maps.view_count; ++view) {
      const float term = maps.views[view].weight * maps.sight(view, place, normal);
      light = {light.balance + term, light.total + std::abs(term)};
    }
    lights[slot] = light;
  }
};

}  // namespace

template <>
RawVector<std::int8_t> sight_discs<gpu::this_backend>(const Buffer<Disc>& discs, std::span<const View> views,
                                                      std::size_t room, const Progress& progress) {
  RawVector<std::int8_t> cosines(views.size() * discs.size());
  for_each_batch_of_maps(discs, views, room, progress, [&](const Maps& maps, std::size_t first) {
    sight_batch(*discs.device(), maps).download_to(&cosines[first * discs.size()], progress);
  });
  return cosines;
}

template <>
Buffer<float> light_points<gpu::this_backend>(const Surface& surface, const Buffer<Disc>& discs,
                                              std::span<const View> views, std::size_t room,
                                              const Progress& progress) {
  Device& device = surface.device();
  Buffer<Light> light_buffer = gpu::filled(device, surface.size(), Light{0, 0});
  Light* lights = light_buffer.data();
  if (!views.empty()) {
    for_each_batch_of_maps(discs, views, room, progress, [&](const Maps& maps, std::size_t /*first*/) {
      gpu::for_each_in_batches(device, surface.size(), maps.view_count / 4, progress, gpu::Report::nothing,
                               AddLight{maps, surface.view(), lights});
    });
  }
  return gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return lights[slot].balance / (lights[slot].total + 0.5F);  // one glimpse is not yet plain
  });
}

}  // namespace urchin::cloud::visibility
