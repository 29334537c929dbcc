#include "tests/support/clouds.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace urchin::test {
namespace {

using Index = std::size_t;

float real(Index index) { return static_cast<float>(index); }

/// The same few places, whatever the seed.
Vec3 site(Index number) {
  return {std::sin(real(number) * 12.9F), std::sin(real(number) * 78.2F), std::sin(real(number) * 37.7F)};
}

Vec3 on_grid(Index index, Index count, Random& /*random*/) {
  const auto side = static_cast<Index>(std::sqrt(real(count))) + 1;
  return {real(index % side), real(index / side), 0};
}

Vec3 on_lattice(Index index, Index count, Random& /*random*/) {
  const auto side = static_cast<Index>(std::cbrt(real(count))) + 1;
  return {real(index % side), real(index / side % side), real(index / side / side)};
}

Vec3 in_clusters(Index /*index*/, Index /*count*/, Random& random) {
  const Index cluster = random.below(12);
  return site(cluster) + random.direction() * (0.3F * std::pow(0.4F, real(cluster)));
}

/// Density falls with the square of the range, as around a tripod.
Vec3 around_scanner(Index /*index*/, Index /*count*/, Random& random) {
  const float range = std::pow(1e-4F, random.uniform());
  const float angle = 2 * std::numbers::pi_v<float> * random.uniform();
  return {range * std::cos(angle), range * std::sin(angle), 0.1F * range * std::sin(3 * angle)};
}

/// Spheres each a billion times smaller than the last: far finer than one 63-bit key resolves.
Vec3 in_nested_scales(Index index, Index /*count*/, Random& random) {
  return random.direction() * (1e12F * std::pow(1e-9F, real(index % 4)));
}

constexpr std::array<Distribution, 13> all_distributions{{
    {"sphere", [](Index, Index, Random& random) { return random.direction(); }},
    {"volume", [](Index, Index, Random& random) { return random.in_cube(); }},
    {"clusters", in_clusters},
    {"scanner", around_scanner},
    {"grid", on_grid},
    {"lattice", on_lattice},
    {"line", [](Index index, Index, Random&) { return Vec3{1, 2, -3} * real(index); }},
    {"one place", [](Index, Index, Random&) { return Vec3{1, 2, 3}; }},
    {"piles", [](Index, Index, Random& random) { return site(random.below(40)); }},
    {"half at zero", [](Index index, Index, Random& random) { return random.direction() * real(index % 2); }},
    {"1% outliers",
     [](Index index, Index, Random& random) {
       return index % 100 == 0 ? random.in_cube() * 50 : random.direction();
     }},
    {"far outlier",
     [](Index index, Index, Random& random) { return index == 7 ? Vec3{1e12F, 0, 0} : random.direction(); }},
    {"nested scales", in_nested_scales},
}};

}  // namespace

Vec3 Random::direction() {
  const float z = 2 * uniform() - 1;
  const float angle = 2 * std::numbers::pi_v<float> * uniform();
  const float radius = std::sqrt(1 - z * z);
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

Positions Distribution::generate(std::size_t count, unsigned seed) const {
  Random random(seed);
  Positions positions(count);
  for (Index index = 0; index < count; ++index) positions[index] = point(index, count, random);
  return positions;
}

std::span<const Distribution> distributions() { return all_distributions; }

SampledSurface sphere(std::size_t count, Vec3 centre, float radius, unsigned seed) {
  Random random(seed);
  SampledSurface surface;
  for (Index index = 0; index < count; ++index) {
    surface.normals.push_back(random.direction());
    surface.positions.push_back(centre + surface.normals.back() * radius);
  }
  return surface;
}

SampledSurface joined(SampledSurface first, const SampledSurface& second) {
  first.positions.insert(first.positions.end(), second.positions.begin(), second.positions.end());
  first.normals.insert(first.normals.end(), second.normals.begin(), second.normals.end());
  return first;
}

double percent_agreeing(std::span<const Vec3> normals, std::span<const Vec3> truth) {
  double agreeing = 0;
  for (Index row = 0; row < truth.size(); ++row) agreeing += dot(normals[row], truth[row]) > 0 ? 1 : 0;
  return 100 * agreeing / static_cast<double>(truth.size());
}

}  // namespace urchin::test
