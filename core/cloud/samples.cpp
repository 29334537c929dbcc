#include "core/cloud/samples.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "core/cloud/bumps.hpp"
#include "core/cloud/simulation/surveys.hpp"

namespace urchin::cloud {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

/// The normal, as long as the area that the map gives to a unit of the square.
Vec3 area_normal(const SurfacePatch& patch, float u, float v) {
  constexpr float step = 5e-4F;
  return cross(patch(u + step, v) - patch(u - step, v), patch(u, v + step) - patch(u, v - step)) *
         (0.25F / (step * step));
}

Vec3 on_sphere(float longitude, float latitude) {
  return {std::cos(longitude) * std::cos(latitude), std::sin(longitude) * std::cos(latitude),
          std::sin(latitude)};
}

/// A tube around the (2, 3) torus knot.
SampledSurface knot(std::size_t count) {
  const auto spine = [](float t) {
    const float radius = 2 + 0.9F * std::cos(3 * t);
    return Vec3{radius * std::sin(2 * t), 1.1F * std::sin(3 * t), radius * std::cos(2 * t)};
  };
  const SurfacePatch tube = [&spine](float u, float v) {
    const float t = 2 * pi * u;
    const Vec3 along = normalised(spine(t + 0.05F) - spine(t - 0.05F));
    const Vec3 side = normalised(cross(along, {0, 1, 0}));
    return spine(t) + (side * std::sin(2 * pi * v) + cross(along, side) * std::cos(2 * pi * v)) * 0.52F;
  };
  return sample_patches({&tube, 1}, count);
}

/// Rippled spheres, one inside the other; each but the core has a wedge cut out to show the next.
SampledSurface shells(std::size_t count) {
  std::vector<SurfacePatch> patches;
  for (const float layer : {0.0F, 1.0F, 2.0F, 3.0F}) {
    const float gap = layer == 0 ? 0 : pi * (0.26F + 0.14F * layer);
    patches.emplace_back([layer, gap](float u, float v) {
      const float longitude = -0.34F * pi + gap / 2 + (2 * pi - gap) * u;
      const float latitude = pi * (v - 0.5F);
      const float ripple = 0.025F * std::cos(10 * longitude) * std::pow(std::cos(latitude), 2.0F);
      return on_sphere(longitude, latitude) * ((1 + 0.6F * layer) * (1 + ripple));
    });
  }
  return sample_patches(patches, count);
}

Vec3 on_part(int kind, float u, float v) {
  const Vec3 direction = on_sphere_at(u, v);
  switch (kind) {
    case 0:  // ball
      return direction * 0.9F;
    case 1:  // ring
      return on_sphere(2 * pi * u, 0) * 0.75F + on_sphere(2 * pi * u, 2 * pi * v) * 0.3F;
    case 2: {  // rounded cube
      const float norm =
          std::pow(direction.x, 6.0F) + std::pow(direction.y, 6.0F) + std::pow(direction.z, 6.0F);
      return direction * (0.75F / std::pow(norm, 1.0F / 6));
    }
    default:  // gourd
      return direction * (0.85F + 0.13F * std::cos(12 * pi * u) * (1 - direction.z * direction.z));
  }
}

/// Twenty-five separate solids, each tilted its own way.
SampledSurface parts(std::size_t count) {
  std::vector<SurfacePatch> patches;
  for (int row = 0; row < 5; ++row) {
    for (int column = 0; column < 5; ++column) {
      const auto number = static_cast<float>(5 * row + column);
      const Vec3 centre{2.7F * static_cast<float>(column - 2), 2.7F * static_cast<float>(row - 2),
                        0.5F * std::sin(1.7F * number)};
      const Vec3 up = on_sphere(2.4F * number, 0.9F + 0.4F * std::cos(number));
      const Vec3 right = normalised(cross({0, 1, 0}, up));
      patches.emplace_back([=](float u, float v) {
        const Vec3 point = on_part((2 * row + column) % 4, u, v);
        return centre + right * point.x + cross(up, right) * point.y + up * point.z;
      });
    }
  }
  return sample_patches(patches, count);
}

SampledSurface bumps(std::size_t count) { return bump_scene(count).surface; }

SampledSurface rooms(std::size_t count) { return simulation::furnished_rooms(count); }

constexpr std::array all_samples{
    Sample{"knot", "Knot", "One closed surface that winds through itself", 120'000, knot},
    Sample{"shells", "Nested shells", "Four layers, cut open to show one another", 160'000, shells},
    Sample{"parts", "Many parts", "Twenty-five solids, each turned outward alone", 200'000, parts},
    Sample{"bumps", "Bumps", "Press 5 and click one to find all of its kind", 200'000, bumps},
    Sample{"rooms", "Scanned rooms", "Five simulated scans, merged without their stations", 150'000, rooms},
};

}  // namespace

Vec3 on_sphere_at(float u, float v) { return on_sphere(2 * pi * u, pi * (v - 0.5F)); }

/// Random candidates are kept in proportion to the local area.
SampledSurface sample_patches(std::span<const SurfacePatch> patches, std::size_t count) {
  constexpr int probes = 24;
  std::vector<float> peaks;
  float total_area = 0;
  for (const SurfacePatch& patch : patches) {
    float peak = 0;
    for (int row = 0; row < probes; ++row) {
      for (int column = 0; column < probes; ++column) {
        const float area = length(area_normal(patch, (static_cast<float>(row) + 0.5F) / probes,
                                              (static_cast<float>(column) + 0.5F) / probes));
        peak = std::max(peak, area);
        total_area += area / (probes * probes);
      }
    }
    peaks.push_back(peak);
  }

  std::mt19937 engine(static_cast<unsigned>(count));
  const auto random = [&engine] { return static_cast<float>(engine() >> 8U) * 0x1p-24F; };
  SampledSurface surface;
  for (std::size_t index = 0; index < patches.size(); ++index) {
    const auto candidates = static_cast<std::size_t>(static_cast<float>(count) * peaks[index] / total_area);
    for (std::size_t candidate = 1; candidate <= candidates; ++candidate) {
      const float u = random();
      const float v = random();
      const Vec3 normal = area_normal(patches[index], u, v);
      if (length(normal) <= random() * peaks[index]) continue;
      surface.positions.push_back(patches[index](u, v));
      surface.normals.push_back(normalised(normal));
    }
  }
  return surface;
}

std::span<const Sample> samples() { return all_samples; }

}  // namespace urchin::cloud
