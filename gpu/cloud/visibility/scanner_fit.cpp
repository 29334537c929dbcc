// A scanner spreads its rays evenly by angle, so a point at range r, on a surface tilted by t, has
// an area in proportion to r^2 / cos t. One that turns about an axis also crowds its rays towards
// that axis: the area gains a factor of the sine of the ray's angle from it.

#include "gpu/cloud/visibility/scanner_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud::visibility {
namespace {

/// A flat disc, turned to its front, and the area of one point there.
struct Density {
  Vec3 place;
  Vec3 normal;
  float area;
};

template <class Projection>
float median_over(std::span<const Density> densities, const Projection& projection) {
  std::vector<float> values(densities.size());
  std::ranges::transform(densities, values.begin(), projection);
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

struct Scanner {
  Vec3 position{};
  Vec3 axis{};  ///< Zero for one whose rays are even in all directions.
  float misfit = infinity;
};

class DensityModel {
 public:
  DensityModel(std::span<const Density> densities, const Bulk& bulk) : densities_(densities), bulk_(bulk) {}

  /// The mean deviation of the logarithms of the areas.
  [[nodiscard]] float unexplained() const {
    return deviation([](const Density& density) { return std::log(density.area); });
  }

  /// The part of that which range accounts for. From the centre of a dome there is none, and any
  /// grid of latitudes and longitudes would look like a scan.
  [[nodiscard]] float due_to_range(Vec3 position) const {
    return deviation(
        [position](const Density& density) { return std::log(squared_distance(density.place, position)); });
  }

  /// Starts at `guess`, and above the densest place: a view that was chosen to see much stands too far off.
  [[nodiscard]] Scanner best_fit(Vec3 guess) const {
    const Density& densest = *std::ranges::min_element(densities_, {}, &Density::area);
    const Scanner even = std::ranges::min(
        descend(tried(guess, {})), descend(tried(densest.place + densest.normal * (0.1F * bulk_.radius), {})),
        {}, &Scanner::misfit);
    const Scanner turning = descend(tried(even.position, densest_way(even)));
    return turning.misfit < 0.8F * even.misfit ? turning : even;
  }

 private:
  /// A surface that faces away counts as side-on, which keeps the scanner from its mirror image.
  [[nodiscard]] static float excess(const Density& density, const Scanner& scanner) {
    const Vec3 ray = density.place - scanner.position;
    const float squared_range = dot(ray, ray) + 0x1p-100F;
    const float facing = std::min(dot(ray, density.normal), 0.0F);
    const float tilt = facing * facing / squared_range + 0.02F;
    const float sine = 1.001F - dot(ray, scanner.axis) * dot(ray, scanner.axis) / squared_range;
    return std::log(density.area / squared_range * std::sqrt(tilt / sine));
  }

  template <class Term>
  [[nodiscard]] float deviation(const Term& term) const {
    const float share = 1 / static_cast<float>(densities_.size());
    std::vector<float> terms(densities_.size());
    std::ranges::transform(densities_, terms.begin(), term);
    float mean = 0;
    for (const float each : terms) mean += each * share;
    float spread = 0;
    for (const float each : terms) spread += std::abs(each - mean) * share;
    return std::isfinite(spread) ? spread : infinity;
  }

  [[nodiscard]] Scanner tried(Vec3 position, Vec3 axis) const {
    Scanner scanner{position, axis};
    scanner.misfit = deviation([&](const Density& density) { return excess(density, scanner); });
    return scanner;
  }

  /// Towards the place, of the further ones, that is most crowded for its range.
  [[nodiscard]] Vec3 densest_way(const Scanner& scanner) const {
    const auto range = [&](const Density& density) { return length(density.place - scanner.position); };
    const float near = 0.4F * median_over(densities_, range);
    const Density& densest = *std::ranges::min_element(densities_, {}, [&](const Density& density) {
      return range(density) > near ? excess(density, scanner) : infinity;
    });
    return normalised(densest.place - scanner.position);
  }

  /// A compass search, over the axis too if there is one.
  [[nodiscard]] Scanner descend(Scanner best) const {
    constexpr std::array<Vec3, 6> ways{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    float step = 0.25F;
    for (int round = 0; round < 30 && step > 0.005F; ++round) {
      const float before = best.misfit;
      const float stride = step * std::max(0.5F * bulk_.radius, length(best.position - bulk_.middle));
      for (const Vec3 way : ways) {
        best = std::ranges::min(best, tried(best.position + way * stride, best.axis), {}, &Scanner::misfit);
        if (best.axis != Vec3{})
          best = std::ranges::min(best, tried(best.position, normalised(best.axis + way * step)), {},
                                  &Scanner::misfit);
      }
      if (best.misfit > 0.998F * before) step /= 2;
    }
    return best;
  }

  std::span<const Density> densities_;
  Bulk bulk_;
};

}  // namespace

std::optional<ScannerFit> fit_scanner(const Sketch& sketch, const Sides& sides, Vec3 start) {
  const std::vector<std::uint32_t>& flat = sketch.sightings.flat();
  std::vector<Density> densities;
  for (std::size_t place = 0; place < flat.size(); place += flat.size() / density_samples + 1) {
    const Disc& disc = sketch.discs[flat[place]];
    const float side = sides[flat[place]];
    if (side != 0)
      densities.push_back(
          {disc.centre, disc.normal * std::copysign(1.0F, side), sketch.point_areas[flat[place]]});
  }
  if (4 * densities.size() < density_samples) return std::nullopt;
  const DensityModel model(densities, sketch.bulk);
  if (model.unexplained() < least_density_spread) return std::nullopt;

  const Scanner scanner = model.best_fit(start);
  const float explained = 1 - scanner.misfit / model.unexplained();
  const auto facing = std::ranges::count_if(densities, [&](const Density& density) {
    return dot(scanner.position - density.place, density.normal) > 0;
  });
  // The pole of a polar grid is as crowded as if a scanner stood on it.
  const bool stands_clear = std::ranges::none_of(flat, [&](std::uint32_t index) {
    return length(sketch.discs[index].centre - scanner.position) < 3 * sketch.discs[index].radius;
  });
  const bool fits = explained > least_explained &&
                    model.due_to_range(scanner.position) > least_density_spread &&
                    static_cast<float>(facing) > least_facing * static_cast<float>(densities.size());
  return fits && stands_clear ? std::optional(ScannerFit{scanner.position, explained}) : std::nullopt;
}

}  // namespace urchin::cloud::visibility
