// How wide must a neighbourhood be? A ball inside a layer of noise is about as thick as it is wide.
// Its roughness falls once it outgrows the layer, and rises again when it takes in the shape. Each
// region, a run along the curve, tries a ladder of radii at its probes and stops where that happens.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "gpu/cloud/surface/ball_gathering.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// A region has so many slots, or more where there would be too many regions.
constexpr std::size_t region_size = 4096;
constexpr std::size_t most_regions = 512;
constexpr std::size_t ladder_rungs = 16;
constexpr float rung_ratio = std::numbers::sqrt2_v<float>;
/// Roughness settles a little beyond the radius that gives the truest normals.
constexpr float settled_share = 0.85F;

/// It reorders the values.
float quantile_of(std::span<float> values, float share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<float>(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

/// Pure noise has a roughness of 0.65 or more; below 0.45 there is plainly a surface.
class Region {
 public:
  /// `reach`, that of the median probe, is the first rung.
  explicit Region(float reach) : reach_(reach) {}

  [[nodiscard]] float radius_at(std::size_t rung) const {
    float radius = reach_;
    for (std::size_t step = 0; step < rung; ++step) radius *= rung_ratio;
    return radius;
  }

  [[nodiscard]] std::optional<std::size_t> chosen() const { return chosen_; }
  [[nodiscard]] bool climbing() const { return !chosen_ || may_be_wall(); }
  /// Whether the chosen rung is so flat that it needs no second opinion.
  [[nodiscard]] bool certain() const { return chosen_ && roughness_[*chosen_] < 0.35F; }

  /// Takes the roughness at the next rung.
  void climb(float found) {
    const std::size_t rung = roughness_.size();
    const float peak = rung > 0 ? std::ranges::max(roughness_) : 0;
    roughness_.push_back(found);
    if (chosen_) {
      if (found < 0.35F && peak > 0.5F) chosen_ = rung;
      return;
    }
    if (rung > 0 && found > 0.9F * roughness_[rung - 1] && stalls_at(rung - 1, peak)) return;
    // The normal's error goes as roughness over the root of the number of points.
    if (found < 0.55F && found * reach_ < 0.17F * radius_at(rung)) chosen_ = rung;
  }

 private:
  /// The next rung was no flatter than this one.
  bool stalls_at(std::size_t rung, float peak) {
    const float here = roughness_[rung];
    const bool is_trough = roughness_[rung + 1] > here && here < std::min(0.7F, 0.96F * peak);
    if (here < 0.45F || here < std::min(0.62F, 0.9F * peak) || is_trough) {
      chosen_ = rung;
    } else if (rung >= 2 && std::max({here, roughness_[rung - 1], roughness_[rung - 2]}) < 0.62F) {
      chosen_ = rung - 1;
    }
    return chosen_.has_value();
  }

  /// Voters that just reach the far side of a wall look rough, and more so further out, until both
  /// sides together look flat.
  [[nodiscard]] bool may_be_wall() const {
    return chosen_ == 0U && roughness_[0] > 0.2F && roughness_.size() < 6;
  }

  float reach_;
  std::vector<float> roughness_;  ///< By rung.
  std::optional<std::size_t> chosen_;
};

/// Every `stride`th slot is a probe, and regions divide the slots evenly.
struct Probing {
  std::size_t slots;
  std::size_t regions = std::clamp<std::size_t>(slots / region_size, 1, most_regions);
  /// Each region has at least 64 probes.
  uint32_t stride = static_cast<uint32_t>(regions < 64 ? regions : slots / regions / 64);
  std::size_t probes = (slots + stride - 1) / stride;

  [[nodiscard]] constexpr std::size_t region_of(std::size_t slot) const { return slot * regions / slots; }

  [[nodiscard]] std::size_t first_probe_of(std::size_t region) const {
    return ((region * slots + regions - 1) / regions + stride - 1) / stride;
  }

  /// By region.
  [[nodiscard]] std::vector<float> quantiles(const Buffer<float>& by_probe, float share) const {
    RawVector<float> values = by_probe.download();
    std::vector<float> found(regions);
    for (std::size_t region = 0; region < regions; ++region) {
      found[region] = quantile_of(
          {values.data() + first_probe_of(region), values.data() + first_probe_of(region + 1)}, share);
    }
    return found;
  }
};

struct ProbeRoughness {
  Probing probing;
  const Point* points;
  const float* squared_reach;
  const float* radii;  ///< By region. Those at zero are passed over.
  float* roughness;

  [[nodiscard]] URCHIN_PORTABLE Ball ball(uint32_t probe) const {
    const uint32_t slot = probe * probing.stride;
    const float radius = radii[probing.region_of(slot)];
    return {points[slot].position, radius == 0 ? 0 : std::max(radius, std::sqrt(squared_reach[slot]))};
  }
  URCHIN_PORTABLE void take(uint32_t probe, const BallSums& sums) const {
    const PrincipalPlane fit = sums.plane(points[std::size_t{probe} * probing.stride].position);
    if (fit.has_width()) roughness[probe] = fit.roughness();
  }
};

std::vector<Region> climb_ladder(Probing probing, const Buffer<Point>& points, const float* squared_reach,
                                 const BallSearch& search, const Progress& progress) {
  Device& device = *points.device();
  const auto reaches = gpu::tabulate<float>(device, probing.probes, [=] URCHIN_PORTABLE(uint32_t probe) {
    return std::sqrt(squared_reach[std::size_t{probe} * probing.stride]);
  });
  std::vector<Region> regions;
  regions.reserve(probing.regions);
  for (const float reach : probing.quantiles(reaches, 0.5F)) regions.emplace_back(reach);

  // Each rung doubles the points in a ball. With over a tenth of the cloud, it would see the shape as noise.
  for (std::size_t rung = 0; rung < ladder_rungs && (std::size_t{160} << rung) <= probing.slots; ++rung) {
    progress.throw_if_cancelled();
    std::vector<float> radii;
    radii.reserve(regions.size());
    for (const Region& region : regions) radii.push_back(region.climbing() ? region.radius_at(rung) : 0);
    if (std::ranges::max(radii) == 0) break;
    const auto resident = Buffer<float>::upload(device, radii);
    Buffer<float> by_probe = gpu::filled(device, probing.probes, 1.0F);
    gather_balls(device, probing.probes, search, progress,
                 ProbeRoughness{probing, points.data(), squared_reach, resident.data(), by_probe.data()});
    // A region's flatter probes show its noise; the others show its edges too.
    const std::vector<float> roughness = probing.quantiles(by_probe, 0.3F);
    for (std::size_t index = 0; index < regions.size(); ++index) {
      if (radii[index] > 0) regions[index].climb(roughness[index]);
    }
  }
  return regions;
}

/// An intricate region may look flat only from afar, or never; it then follows the others.
std::vector<float> radii_of(const std::vector<Region>& regions) {
  std::vector<float> radii;
  std::vector<float> widths;
  for (const Region& region : regions) {
    const std::size_t rung = region.chosen().value_or(0);
    widths.push_back(region.radius_at(rung));
    radii.push_back(rung > 0 ? widths.back() : 0);
  }
  std::vector<float> ranked = radii;
  const float usual = quantile_of(ranked, 0.5F);
  const float widest = 1.3F * quantile_of(widths, 0.5F);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const Region& region = regions[index];
    const float own =
        region.certain() ? radii[index] : std::min(radii[index], std::max(widest, region.radius_at(3)));
    radii[index] = settled_share * (region.chosen() ? own : usual);
  }
  return radii;
}

Buffer<float> spread_over_slots(Device& device, Probing probing, const std::vector<float>& region_radii) {
  const auto radius_buffer = Buffer<float>::upload(device, region_radii);
  const float* radii = radius_buffer.data();
  return gpu::tabulate<float>(device, probing.slots,
                              [=] URCHIN_PORTABLE(uint32_t slot) { return radii[probing.region_of(slot)]; });
}

}  // namespace

template <>
Buffer<float> noise_radii<gpu::this_backend>(const Buffer<Point>& points, const Buffer<float>& squared_reach,
                                             const BallSearch& search, const Progress& progress) {
  if (points.empty()) return {};
  const Probing probing{points.size()};
  const std::vector<float> radii =
      radii_of(climb_ladder(probing, points, squared_reach.data(), search, progress));
  return std::ranges::max(radii) > 0 ? spread_over_slots(*points.device(), probing, radii) : Buffer<float>();
}

}  // namespace urchin::cloud
