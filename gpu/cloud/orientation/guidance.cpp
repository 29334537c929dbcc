#include "gpu/cloud/orientation/guidance.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/cloud/visibility/thresholds.hpp"
#include "gpu/cloud/winding/winding_iteration.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// The last of `count` sorted items whose key is at most `row`, or null.
template <class Item, class Key>
constexpr const Item* last_up_to(const Item* items, std::size_t count, uint32_t row, Key key) {
  std::size_t low = 0;
  for (std::size_t high = count; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if (key(items[middle]) <= row) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low == 0 ? nullptr : items + low - 1;
}

struct FaceSensor {
  SurfaceView view;
  const SensorPosition* sensors;
  std::size_t count;

  URCHIN_PORTABLE float operator()(uint32_t slot) const {
    const Point point = view.points[slot];
    const SensorPosition* sensor =
        last_up_to(sensors, count, point.row, [](const SensorPosition& item) { return item.first_row; });
    if (sensor == nullptr || point.row - sensor->first_row >= sensor->rows) return 0;
    return dot(view.planes[slot].normal, direction_of(sensor->position - point.position));
  }
};

struct PinFinder {
  const Point* points;
  const Pin* pins;
  std::size_t count;

  /// Null for a point that has none.
  constexpr const Pin* operator()(uint32_t slot) const {
    const Pin* pin = last_up_to(pins, count, points[slot].row, [](const Pin& item) { return item.row; });
    return pin != nullptr && pin->row == points[slot].row ? pin : nullptr;
  }
};

Buffer<Pin> upload_sorted(Device& device, std::span<const Pin> pins) {
  std::vector<Pin> sorted(pins.begin(), pins.end());
  std::ranges::sort(sorted, {}, &Pin::row);
  return Buffer<Pin>::upload(device, sorted);
}

}  // namespace

template <>
Buffer<float> facing_sensors<gpu::this_backend>(const Surface& surface,
                                                std::span<const SensorPosition> sensors) {
  const auto resident = Buffer<SensorPosition>::upload(surface.device(), sensors);
  return gpu::tabulate<float>(surface.device(), surface.size(),
                              FaceSensor{surface.view(), resident.data(), resident.size()});
}

template <>
Buffer<float> facing_up<gpu::this_backend>(const Surface& surface, Vec3 up) {
  const Plane* planes = surface.planes.data();
  return gpu::tabulate<float>(surface.device(), surface.size(),
                              [=] URCHIN_PORTABLE(uint32_t slot) { return dot(planes[slot].normal, up); });
}

template <>
Buffer<float> facing_normals<gpu::this_backend>(const Surface& surface, std::span<const Vec3> by_row,
                                                const Progress& progress) {
  const auto resident = Buffer<Vec3>::upload(surface.device(), by_row, progress);
  const Vec3* normals = resident.data();
  const SurfaceView view = surface.view();
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return dot(view.planes[slot].normal, normals[view.points[slot].row]);
  });
}

template <>
std::size_t count_unguided<gpu::this_backend>(const Surface& surface, const Buffer<float>& cosines) {
  const Plane* planes = surface.planes.data();
  const float* cosine = cosines.data();
  return gpu::count_where(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return cosine[slot] == 0 && planes[slot].defined();
  });
}

template <>
OrientedNormals apply_hard_constraint<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                                         Buffer<float> cosines,
                                                         const OrientedNormals* otherwise,
                                                         const Progress& progress) {
  const Plane* planes = surface.planes.data();
  const Plane* others = otherwise == nullptr ? nullptr : otherwise->planes.data();
  const float* cosine = cosines.data();
  const auto priors =
      gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        constexpr float binding = 1000;  // more than any one border
        if (cosine[slot] != 0) return cosine[slot] < 0 ? -binding : binding;
        return others == nullptr ? 0 : 0.01F * dot(planes[slot].normal, others[slot].normal);
      });
  const Settlement settlement =
      settle_signs<gpu::this_backend>(surface, votes, priors, Priors::summed, progress);
  return {.planes = settled_planes<gpu::this_backend>(surface, settlement, progress),
          .given = std::move(cosines)};
}

template <>
OrientedNormals follow_views<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                                const Buffer<float>& by_views, const Buffer<float>& by_discs,
                                                const Progress& progress) {
  Device& device = surface.device();
  const float* views = by_views.data();
  const float* discs = by_discs.data();
  const Sheet* sheets = surface.sheets.data();
  const auto priors = gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    // Votes weaken with roughness, and priors must too, or they would break up a noisy surface.
    const float roughness = sheets[slot].roughness * (1 / visibility::prior_roughness);
    return visibility::lit_prior * (views[slot] + visibility::disc_weight * discs[slot]) /
           (1 + roughness * roughness);
  });
  const Settlement settlement =
      settle_signs<gpu::this_backend>(surface, votes, priors, Priors::summed, progress);
  const std::int8_t* signs = settlement.signs.data();
  return {settled_planes<gpu::this_backend>(surface, settlement, progress),
          gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
            return std::max(0.0F, std::min(0.5F + views[slot] * static_cast<float>(signs[slot]), 1.0F));
          })};
}

template <>
void follow_pins<gpu::this_backend>(const Surface& surface, const Votes& votes, std::span<const Pin> pins,
                                    OrientedNormals& oriented, const Progress& progress) {
  constexpr Backend backend = gpu::this_backend;
  Device& device = surface.device();
  const Buffer<Pin> resident = upload_sorted(device, pins);
  const PinFinder pin_at{surface.points->data(), resident.data(), resident.size()};
  const Signs before_buffer = signs_of<backend>(surface, oriented.planes);
  const std::int8_t* before = before_buffer.data();
  const Sheet* sheets = surface.sheets.data();
  Plane* planes = oriented.planes.data();
  const auto priors = gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const Pin* pin = pin_at(slot);
    if (pin == nullptr || sheets[slot].area == 0) return 0.0F;
    return (dot(pin->normal, planes[slot].normal) < 0 ? -1.0F : 1.0F) * static_cast<float>(before[slot]);
  });
  const Settlement settlement = settle_signs<backend>(
      surface, votes_for<backend>(surface, votes, before_buffer), priors, Priors::pinned, progress);
  const std::int8_t* after = settlement.signs.data();
  const uint32_t* loose = settlement.loose.components.data();
  float* certainty = oriented.certainty.data();
  gpu::for_each_index(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (loose[slot] != no_component) return;
    if (after[slot] != before[slot]) planes[slot].normal = planes[slot].normal * -1;
    if (certainty != nullptr) certainty[slot] = 1;
  });
}

template <>
std::size_t place_pins<gpu::this_backend>(const Surface& surface, std::span<const Pin> pins,
                                          Buffer<Plane>& planes, Buffer<float>& confidence) {
  const Buffer<Point>& points = *surface.points;
  const Sheet* sheets = surface.sheets.data();
  Device& device = surface.device();
  const Buffer<Pin> resident = upload_sorted(device, pins);
  const PinFinder pin_at{points.data(), resident.data(), resident.size()};
  Plane* plane = planes.data();
  float* sureness = confidence.data();
  const std::size_t idle = gpu::count_where(device, points.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return pin_at(slot) != nullptr && sheets[slot].area == 0;
  });
  gpu::for_each_index(device, points.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const Pin* pin = pin_at(slot);
    if (pin == nullptr) return;
    plane[slot].normal = pin->normal;
    sureness[slot] = 1;
  });
  return idle;
}

}  // namespace urchin::cloud
