#pragma once

#include <cstddef>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "core/cloud/samples.hpp"

// Seeded clouds for tests and benchmarks.

namespace urchin::test {

using cloud::SampledSurface;
using Positions = std::vector<Vec3>;

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  [[nodiscard]] float uniform() { return static_cast<float>(engine_() >> 8U) * 0x1p-24F; }
  [[nodiscard]] std::size_t below(std::size_t limit) { return engine_() % limit; }
  [[nodiscard]] Vec3 in_cube() { return {uniform(), uniform(), uniform()}; }
  [[nodiscard]] Vec3 direction();

 private:
  std::mt19937 engine_;
};

/// A way of spreading points that is ordinary, or hard on a spatial tree.
struct Distribution {
  const char* name;
  Vec3 (*point)(std::size_t index, std::size_t count, Random& random);

  [[nodiscard]] Positions generate(std::size_t count, unsigned seed) const;
};

[[nodiscard]] std::span<const Distribution> distributions();

[[nodiscard]] SampledSurface sphere(std::size_t count, Vec3 centre, float radius, unsigned seed);
[[nodiscard]] SampledSurface joined(SampledSurface first, const SampledSurface& second);

/// The share of `normals` on the same side as `truth`, in percent.
[[nodiscard]] double percent_agreeing(std::span<const Vec3> normals, std::span<const Vec3> truth);

}  // namespace urchin::test
