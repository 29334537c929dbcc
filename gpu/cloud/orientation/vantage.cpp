// A scanner spreads its rays evenly by angle, so a point at range r, on a surface tilted by t, has
// an area in proportion to r^2 / cos t. One that turns about an axis also crowds its rays towards
// that axis: the area gains a factor of the sine of the ray's angle from it.

#include "gpu/cloud/orientation/vantage.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

namespace urchin::cloud {
namespace {

constexpr std::size_t fewest_discs = 100;
/// Discs are only roughly the surface, so even in a true scan some seem to hide others.
constexpr float most_hidden = 0.2F;

std::vector<Disc> flat_discs(std::span<const Disc> discs) {
  std::vector<Disc> flat;
  std::ranges::copy_if(discs, std::back_inserter(flat),
                       [](const Disc& disc) { return disc.area > 0 && disc.roughness < 0.5F; });
  return flat;
}

float median_of(std::vector<float> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

template <class Projection>
float median_over(std::span<const Disc> discs, const Projection& projection) {
  std::vector<float> values(discs.size());
  std::ranges::transform(discs, values.begin(), projection);
  return median_of(std::move(values));
}

/// The share of the discs from which the step `to_eye(centre)` passes through another.
template <class ToEye>
float hidden_share(std::span<const Disc> discs, const ToEye& to_eye) {
  constexpr std::size_t stride = 4;
  std::size_t tried = 0;
  std::size_t hidden = 0;
  for (std::size_t index = 0; index < discs.size(); index += stride, ++tried) {
    const Vec3 start = discs[index].centre;
    const Vec3 ray = to_eye(start);
    hidden += std::ranges::any_of(
                  discs,
                  [&](const Disc& other) {
                    const float along = dot(other.centre - start, other.normal) / dot(ray, other.normal);
                    const float squared_radius = other.area / std::numbers::pi_v<float>;
                    // Nearer than its own radius, it may be the same surface.
                    return along > 0 && along < 1 && along * along * dot(ray, ray) > squared_radius &&
                           squared_distance(start + ray * along, other.centre) < squared_radius;
                  })
                  ? 1
                  : 0;
  }
  return static_cast<float>(hidden) / static_cast<float>(tried);
}

/// Whether `eye` sees nearly all of the walls and solids from within, or nearly all from without.
bool sees_one_side(std::span<const Disc> discs, Vec3 eye) {
  float balance = 0;
  float total = 0;
  for (const Disc& disc : discs) {
    if (disc.sides == Sides::open) continue;
    const float weight = std::sqrt(disc.area);
    balance += dot(eye - disc.centre, disc.outward) > 0 ? weight : -weight;
    total += weight;
  }
  return std::abs(balance) > 0.5F * total;
}

struct Scanner {
  Vec3 position{};
  Vec3 axis{};  ///< Zero for one whose rays are even in all directions.
  float misfit = infinity;
};

class DensityModel {
 public:
  explicit DensityModel(std::span<const Disc> discs) {
    const std::size_t stride = discs.size() / 512 + 1;
    for (std::size_t index = 0; index < discs.size(); index += stride) discs_.push_back(discs[index]);
    centre_ = {median_over(discs, [](const Disc& disc) { return disc.centre.x; }),
               median_over(discs, [](const Disc& disc) { return disc.centre.y; }),
               median_over(discs, [](const Disc& disc) { return disc.centre.z; })};
    size_ = median_over(discs, [this](const Disc& disc) { return length(disc.centre - centre_); });
    // Where points crowd, at an axis or on the scanner's own tripod, each tells little that is new.
    const float usual = median_over(discs, &Disc::area);
    for (const Disc& disc : discs_) weights_.push_back(std::sqrt(std::min(disc.area / usual, 3.0F)));
  }

  /// The mean deviation of the logarithms of the areas.
  [[nodiscard]] float unexplained() const {
    return deviation([](const Disc& disc) { return std::log(disc.area); });
  }

  /// The part of that which range accounts for. From the centre of a dome there is none, and any
  /// grid of latitudes and longitudes would look like a scan.
  [[nodiscard]] float due_to_range(Vec3 eye) const {
    return deviation([eye](const Disc& disc) { return std::log(squared_distance(disc.centre, eye)); });
  }

  [[nodiscard]] Scanner best_fit(const Progress& progress) const {
    std::vector<Scanner> starts = spiral();
    std::ranges::partial_sort(starts, starts.begin() + 3, {}, &Scanner::misfit);
    Scanner even;
    Scanner turning;
    for (const Scanner& start : std::span(starts).first(3)) {
      progress.throw_if_cancelled();
      const Scanner found = descend(start);
      even = std::ranges::min(even, found, {}, &Scanner::misfit);
      turning =
          std::ranges::min(turning, descend(tried(found.position, densest_way(found))), {}, &Scanner::misfit);
    }
    return preferring_above(turning.misfit < 0.8F * even.misfit ? turning : even);
  }

 private:
  [[nodiscard]] static float excess(const Disc& disc, const Scanner& scanner) {
    const Vec3 ray = disc.centre - scanner.position;
    const float squared_range = dot(ray, ray) + 0x1p-100F;
    const float tilt = dot(ray, disc.normal) * dot(ray, disc.normal) / squared_range + 0.02F;
    const float sine = 1.001F - dot(ray, scanner.axis) * dot(ray, scanner.axis) / squared_range;
    return std::log(disc.area / squared_range * std::sqrt(tilt / sine));
  }

  template <class Term>
  [[nodiscard]] float deviation(const Term& term) const {
    std::vector<float> terms(discs_.size());
    std::ranges::transform(discs_, terms.begin(), term);
    float total = 0;
    float sum = 0;
    for (std::size_t index = 0; index < terms.size(); ++index) {
      total += weights_[index];
      sum += weights_[index] * terms[index];
    }
    float spread = 0;
    for (std::size_t index = 0; index < terms.size(); ++index)
      spread += weights_[index] * std::abs(terms[index] - sum / total);
    return std::isfinite(spread / total) ? spread / total : infinity;
  }

  [[nodiscard]] Scanner tried(Vec3 position, Vec3 axis) const {
    Scanner scanner{position, axis};
    scanner.misfit = deviation([&](const Disc& disc) { return excess(disc, scanner); });
    return scanner;
  }

  /// Places in all directions, from a quarter of the scene's size to six times it.
  [[nodiscard]] std::vector<Scanner> spiral() const {
    constexpr int count = 200;
    std::vector<Scanner> scanners;
    for (int index = 0; index < count; ++index) {
      const auto turn = static_cast<float>(index);
      const float z = 1 - (2 * turn + 1) / count;
      const float ring = std::sqrt(1 - z * z);
      const float range = size_ * std::exp2(-2 + 4.5F * std::fmod(0.41421F * turn, 1.0F));
      scanners.push_back(tried(
          centre_ + Vec3{ring * std::cos(2.39996F * turn), ring * std::sin(2.39996F * turn), z} * range, {}));
    }
    return scanners;
  }

  /// A flat scene looks the same from a scanner's mirror image behind it.
  [[nodiscard]] Scanner preferring_above(const Scanner& scanner) const {
    Vec3 normal{};
    for (const Disc& disc : discs_)
      normal = normal + disc.normal * (dot(disc.normal, scanner.position - disc.centre) < 0 ? -1.0F : 1.0F);
    if (normal.z >= 0) return scanner;
    normal = normalised(normal);
    const float height =
        median_over(discs_, [&](const Disc& disc) { return dot(scanner.position - disc.centre, normal); });
    const Scanner mirrored = descend(tried(scanner.position - normal * (2 * height),
                                           scanner.axis - normal * (2 * dot(scanner.axis, normal))));
    const bool is_behind = dot(mirrored.position - centre_, normal) < 0;
    return is_behind && mirrored.misfit < 1.2F * scanner.misfit ? mirrored : scanner;
  }

  /// Towards the disc, of the further half, that is most crowded for its range.
  [[nodiscard]] Vec3 densest_way(const Scanner& scanner) const {
    const auto range = [&](const Disc& disc) { return length(disc.centre - scanner.position); };
    const float near = 0.5F * median_over(discs_, range);
    const Disc& densest = *std::ranges::min_element(
        discs_, {}, [&](const Disc& disc) { return range(disc) > near ? excess(disc, scanner) : infinity; });
    return normalised(densest.centre - scanner.position);
  }

  /// A compass search, over the axis too if there is one.
  [[nodiscard]] Scanner descend(Scanner best) const {
    constexpr std::array<Vec3, 6> ways{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    float step = 0.25F;
    for (int round = 0; round < 30 && step > 0.005F; ++round) {
      const float before = best.misfit;
      const float stride = step * std::max(size_, length(best.position - centre_));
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

  std::vector<Disc> discs_;
  std::vector<float> weights_;
  Vec3 centre_{};
  float size_ = 0;
};

}  // namespace

std::optional<Vec3> locate_scanner(std::span<const Disc> discs, const Progress& progress) {
  const std::vector<Disc> flat = flat_discs(discs);
  if (flat.size() < std::max(fewest_discs, discs.size() / 3)) return std::nullopt;
  const DensityModel model(flat);
  const Scanner scanner = model.best_fit(progress);
  // To turn what looks like a solid inside out, as a room must be, takes stronger evidence.
  const bool two_sided = 2 * std::ranges::count(discs, Sides::open, &Disc::sides) < std::ssize(discs);
  const float by_range = model.due_to_range(scanner.position);
  const float most_misfit =
      two_sided ? 0.3F * std::min(model.unexplained(), by_range) : 0.6F * model.unexplained();
  const bool explains_density = scanner.misfit < most_misfit && by_range > 0.15F;
  // The pole of a polar grid is as crowded as if a scanner stood on it.
  const bool stands_clear = std::ranges::none_of(
      flat, [&](const Disc& disc) { return squared_distance(disc.centre, scanner.position) < disc.area; });
  if (!explains_density || !stands_clear || (two_sided && !sees_one_side(discs, scanner.position)))
    return std::nullopt;
  const bool sees_all = hidden_share(flat, [&](Vec3 from) { return scanner.position - from; }) < most_hidden;
  return sees_all ? std::optional(scanner.position) : std::nullopt;
}

bool is_seen_from_above(std::span<const Disc> discs) {
  std::vector<Disc> open = flat_discs(discs);
  std::erase_if(open, [](const Disc& disc) { return disc.sides == Sides::solid; });
  if (2 * std::ranges::count(open, Sides::wall, &Disc::sides) >= std::ssize(open)) return false;
  float level = 0;
  for (const Disc& disc : open) level += std::abs(disc.normal.z);
  // A hemisphere has 0.5.
  return level > 0.7F * static_cast<float>(open.size()) &&
         hidden_share(open, [](Vec3) { return Vec3{0, 0, 0x1p30F}; }) < most_hidden;
}

}  // namespace urchin::cloud
