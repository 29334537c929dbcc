// What can be seen from a camera. It is worked out from all the points, so the answer does not
// depend on the level of detail that was last drawn, or on OpenGL.

#include <cmath>

#include "gpu/cloud/editing/splat.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;
using std::uint64_t;

struct Pointer {
  /// A click this many pixels from a point still means it.
  static constexpr float slack = 8;

  DraftView view;
  Sight sight;
  float x;
  float y;
  float point_scale;
  uint64_t* found;  ///< The front splat under the pointer, and then the answer.

  URCHIN_PORTABLE void find_front(uint32_t slot) const {
    Splat splat(view, slot, sight, 1.2F * point_scale);
    if (splat.spot.scale == 0 || splat.squared_gap(x, y) > splat.radius * splat.radius + 4) return;
    splat.tilt(view.normal(slot), sight);
    if (splat.covers(x, y, 1.5F)) gpu::lower_to(found[0], ranked(splat.spot.depth, slot));
  }

  /// Discs overlap, so the front one is seldom the one whose centre was meant.
  URCHIN_PORTABLE void find_closest(uint32_t slot) const {
    const Splat splat(view, slot, sight, 1.2F * point_scale);
    const float reach = splat.radius + slack;
    if (splat.spot.scale == 0 || splat.squared_gap(x, y) > reach * reach) return;
    if (found[0] != nothing_seen) {
      const auto front = static_cast<uint32_t>(found[0]);
      const float near = 1.5F * view.radius(front) * point_scale + 2 / splat.spot.scale;
      if (squared_distance(view.position(slot), view.position(front)) > near * near) return;
      // The other face of a thin wall is near too.
      if (std::abs(dot(view.position(slot) - view.position(front), view.normal(front))) > near / 4) return;
    }
    gpu::lower_to(found[1], ranked(splat.squared_gap(x, y), slot));
  }
};

struct DepthMap {
  DraftView view;
  Sight sight;
  float point_scale;
  int left;
  int top;
  int width;
  int height;
  const std::uint8_t* inside;
  uint64_t* fronts;  ///< Null to see through everything.
  bool has_sides;
  bool closes_gaps;

  [[nodiscard]] constexpr std::size_t cell(int x, int y) const {
    return static_cast<std::size_t>(y - top) * static_cast<std::size_t>(width) +
           static_cast<std::size_t>(x - left);
  }
  [[nodiscard]] constexpr bool touches(const Spot& spot, float reach) const {
    return spot.scale > 0 && spot.x + reach >= static_cast<float>(left) &&
           spot.x - reach < static_cast<float>(left + width) && spot.y + reach >= static_cast<float>(top) &&
           spot.y - reach < static_cast<float>(top + height);
  }
  [[nodiscard]] URCHIN_PORTABLE Splat tilted(uint32_t slot) const {
    // Wider than they are drawn, or the far side would be selected through every gap.
    Splat splat(view, slot, sight, 1.4F * point_scale);
    const Footprint footprint = view.footprints[slot];
    if (closes_gaps || footprint.cover() != Cover::dot) {
      const float radius =
          closes_gaps ? 1.2F * footprint.drawn_radius() : 1.4F * point_scale * footprint.radius();
      splat.radius = std::min(radius * splat.spot.scale, +Splat::widest);
    }
    splat.tilt(view.normal(slot), sight);
    return splat;
  }

  URCHIN_PORTABLE void draw(uint32_t slot) const {
    constexpr float least = 1.2F;
    const Splat splat = tilted(slot);
    const float reach = std::max(splat.radius, least);
    if (!touches(splat.spot, reach)) return;
    const int last_x = std::min(static_cast<int>(splat.spot.x + reach), left + width - 1);
    const int last_y = std::min(static_cast<int>(splat.spot.y + reach), top + height - 1);
    for (int y = std::max(static_cast<int>(splat.spot.y - reach), top); y <= last_y; ++y) {
      for (int x = std::max(static_cast<int>(splat.spot.x - reach), left); x <= last_x; ++x) {
        const float centre_x = static_cast<float>(x) + 0.5F;
        const float centre_y = static_cast<float>(y) + 0.5F;
        if (splat.covers(centre_x, centre_y, least))
          gpu::lower_to(fronts[cell(x, y)], ranked(splat.depth_at(centre_x, centre_y), slot));
      }
    }
  }

  [[nodiscard]] URCHIN_PORTABLE bool shows(uint32_t slot) const {
    const Spot spot = view.spot(slot, sight);
    if (!touches(spot, 0)) return false;
    const std::size_t place = cell(static_cast<int>(spot.x), static_cast<int>(spot.y));
    if (inside[place] == 0) return false;
    if (fronts == nullptr) return true;
    // Is it on the same sheet as the splat in front, to within noise and curvature?
    const auto front = static_cast<uint32_t>(fronts[place]);
    const Vec3 step = view.position(slot) - view.position(front);
    const float size = std::max(view.radius(front) * point_scale, 1 / spot.scale);
    if (dot(step, step) > 36 * size * size) return false;
    const float across = dot(step, view.normal(front));
    const bool opposed = has_sides && dot(view.normal(slot), view.normal(front)) < 0;
    return std::abs(across) <= (opposed ? 0.5F : 1.5F) * size;
  }
};

}  // namespace

template <>
uint32_t slot_at<gpu::this_backend>(const Draft& draft, const Sight& sight, float x, float y,
                                    float point_scale) {
  Device& device = draft.model->device();
  Buffer<uint64_t> found = gpu::filled(device, 2, nothing_seen);
  const Pointer pointer{DraftView(draft), sight, x, y, point_scale, found.data()};
  gpu::for_each_index(device, draft.model->size(),
                      [=] URCHIN_PORTABLE(uint32_t slot) { pointer.find_front(slot); });
  gpu::for_each_index(device, draft.model->size(),
                      [=] URCHIN_PORTABLE(uint32_t slot) { pointer.find_closest(slot); });
  static_assert(static_cast<uint32_t>(nothing_seen) == no_slot);
  return static_cast<uint32_t>(found.download_at(1));
}

template <>
Buffer<bool> lie_in_area<gpu::this_backend>(const Draft& draft, const part::Area& area) {
  Device& device = draft.model->device();
  const Stencil& stencil = area.stencil;
  const auto inside = Buffer<std::uint8_t>::upload(device, stencil.inside);
  Buffer<uint64_t> fronts =
      area.through ? Buffer<uint64_t>() : gpu::filled(device, inside.size(), nothing_seen);
  const DepthMap map{
      DraftView(draft), area.sight,     area.point_scale, stencil.left,  stencil.top,
      stencil.width,    stencil.height, inside.data(),    fronts.data(), draft.model->has_normals,
      area.closes_gaps};
  if (!area.through)
    gpu::for_each_index(device, draft.model->size(), [=] URCHIN_PORTABLE(uint32_t slot) { map.draw(slot); });
  return gpu::tabulate<bool>(device, draft.model->size(),
                             [=] URCHIN_PORTABLE(uint32_t slot) { return map.shows(slot); });
}

template <>
Marks turned_towards<gpu::this_backend>(const Draft& draft, std::span<const Vec3> viewpoints) {
  constexpr float side = 256;            // of each face of a cube around a viewpoint, in pixels
  constexpr float least_cosine = 0.25F;  // a more grazing view says nothing of the side
  constexpr std::uint8_t from_front = 1;
  constexpr std::uint8_t from_behind = 2;
  Device& device = draft.model->device();
  const DraftView view(draft);
  auto side_buffer = gpu::filled(device, draft.model->size(), std::uint8_t{0});
  std::uint8_t* sides = side_buffer.data();
  for (const Vec3 viewpoint : viewpoints) {
    for (const Vec3 forward : {Vec3{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}) {
      const Vec3 up{forward.z, forward.x, forward.y};
      part::Area face = all_within({viewpoint, cross(forward, up), up, forward, true, side / 2, side, side});
      face.closes_gaps = true;
      const Buffer<bool> seen_buffer = lie_in_area<gpu::this_backend>(draft, face);
      const bool* seen = seen_buffer.data();
      gpu::for_each_index(device, seen_buffer.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        if (!seen[slot]) return;
        const Vec3 way = viewpoint - view.position(slot);
        const float along = dot(view.normal(slot), way);
        if (along * along > least_cosine * least_cosine * dot(way, way))
          sides[slot] |= along > 0 ? +from_front : +from_behind;
      });
    }
  }
  return gpu::tabulate<std::uint8_t>(device, draft.model->size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return static_cast<std::uint8_t>(sides[slot] == from_behind ? view.marks[slot] ^ mark::flipped
                                                                : view.marks[slot]);
  });
}

}  // namespace urchin::cloud
