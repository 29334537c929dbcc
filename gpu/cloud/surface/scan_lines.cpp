// A spinning lidar or a profile scanner puts its points far closer along a line than the lines lie to
// each other. Range noise spreads a line into a ribbon, whose plane holds the ray and not the surface.
// Close up a ribbon looks like any surface, so it is known by how narrow it is from further off.

#include "gpu/cloud/surface/scan_lines.hpp"

#include <cmath>

#include "gpu/cloud/surface/ball_gathering.hpp"
#include "gpu/cloud/surface/surface_fits.hpp"

namespace urchin::cloud {
namespace {

/// Ribbons are looked for at one slot in so many, within so many radii of its own fit, or half or twice that.
constexpr std::uint32_t ribbon_stride = 16;
constexpr float ribbon_radii = 3;
/// There, the variance across a ribbon is under this share of that along it.
constexpr float ribbon_width = 0.08F;
/// The next line is looked for in steps of this ratio, up to so many radii away.
constexpr float line_step = 1.6F;
constexpr float furthest_line = 40;
/// Lines that are rougher together do not lie on one surface, as with a rail before a wall.
constexpr float most_line_roughness = 0.35F;

constexpr std::array<float, 3> ribbon_scales() { return {ribbon_radii / 2, ribbon_radii, 2 * ribbon_radii}; }

enum class Ribbon : std::uint8_t { unsettled, found, none };

/// What the fit within one of those scales shows.
constexpr Ribbon judge_ribbon(const PrincipalPlane& fit, float radii) {
  if (fit.narrow <= ribbon_width * fit.wide) return Ribbon::found;
  // Then it would not be narrow at twice the radius either.
  return radii == ribbon_radii && fit.narrow > 4 * ribbon_width * fit.wide ? Ribbon::none : Ribbon::unsettled;
}

struct LineSearch {
  SurfaceView view;
  BallSearch search;

  [[nodiscard]] URCHIN_PORTABLE float own_radius(std::uint32_t slot) const {
    return std::max(std::sqrt(view.squared_reach[slot]), view.sheets[slot].radius);
  }

  /// Within how many of its own radii a point's surroundings are a ribbon; zero if they are none.
  [[nodiscard]] URCHIN_PORTABLE float ribbon_at(std::uint32_t slot) const {
    if (view.squared_reach[slot] == 0) return 0;
    const Vec3 centre = view.points[slot].position;
    for (const float radii : ribbon_scales()) {
      const Ribbon ribbon =
          judge_ribbon(search.gather(centre, radii * own_radius(slot)).plane(centre), radii);
      if (ribbon != Ribbon::unsettled) return ribbon == Ribbon::found ? radii : 0;
    }
    return 0;
  }
};

struct ProbeRibbon {
  LineSearch lines;
  std::uint32_t last;
  float radii;
  Ribbon* ribbons;

  [[nodiscard]] constexpr std::uint32_t slot_of(std::uint32_t probe) const {
    return std::min(probe * ribbon_stride, last);
  }
  [[nodiscard]] URCHIN_PORTABLE Ball ball(std::uint32_t probe) const {
    const std::uint32_t slot = slot_of(probe);
    if (ribbons[probe] != Ribbon::unsettled || lines.view.squared_reach[slot] == 0) return {};
    return {lines.view.points[slot].position, radii * lines.own_radius(slot)};
  }
  URCHIN_PORTABLE void take(std::uint32_t probe, const BallSums& sums) const {
    ribbons[probe] = judge_ribbon(sums.plane(lines.view.points[slot_of(probe)].position), radii);
  }
};

struct ReachNextLine {
  LineSearch lines;
  const bool* on_line;
  const Ribbon* ribbons;  ///< By stride, and one more.
  Plane* planes;
  Sheet* sheets;

  URCHIN_PORTABLE void operator()(std::uint32_t slot) const {
    const bool plainly = on_line[slot];
    const Ribbon* beside = ribbons + slot / ribbon_stride;
    if (!plainly && beside[0] != Ribbon::found && beside[1] != Ribbon::found) return;
    const float first_radii = plainly ? 2 : line_step * lines.ribbon_at(slot);
    if (first_radii == 0) return;
    const Vec3 centre = lines.view.points[slot].position;
    const float own = lines.own_radius(slot);
    float radii = first_radii / line_step;
    while (radii * line_step < furthest_line) {
      radii *= line_step;
      const BallSums sums = lines.search.gather(centre, radii * own);
      const PrincipalPlane fit = sums.plane(centre);
      const bool spans_lines = fit.plane.defined() && fit.narrow > ribbon_width * fit.wide;
      if (!spans_lines && planes[slot].defined()) continue;
      if (!plainly && fit.roughness() > most_line_roughness) {
        if (fit.narrow > 4 * ribbon_width * fit.wide) return;
        continue;  // the next line has only just come into the ball
      }
      planes[slot] = fit.plane;
      sheets[slot] = exact_sheet(lines.view, slot, fit.plane, fit.roughness());
      sheets[slot].blur = 0.15F * own;
      if (!spans_lines) continue;
      sheets[slot].area = std::max(sheets[slot].area, 0.5F * sums.point_area(fit.plane.normal, radii * own));
      return;
    }
  }
};

}  // namespace

template <>
void look_past_lines<gpu::this_backend>(Surface& surface, const Buffer<bool>& on_line,
                                        const BallArrays& index, const Progress& progress) {
  if (surface.size() == 0) return;
  Device& device = surface.device();
  const LineSearch lines{surface.view(), {index}};
  const auto last = static_cast<std::uint32_t>(surface.size() - 1);
  Buffer<Ribbon> ribbons = gpu::filled(device, last / ribbon_stride + 2, Ribbon::unsettled);
  for (const float radii : ribbon_scales())
    gather_balls(device, ribbons.size(), lines.search, progress,
                 ProbeRibbon{lines, last, radii, ribbons.data()});
  gpu::for_each_spread_out(
      device, surface.size(), voters, progress,
      ReachNextLine{lines, on_line.data(), ribbons.data(), surface.planes.data(), surface.sheets.data()});
}

}  // namespace urchin::cloud
