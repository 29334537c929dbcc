#pragma once

#include <filesystem>

#include "tests/support/clouds.hpp"

// Inputs whose true sides are known, and how well a result matches them.

namespace urchin::test {

/// With Gaussian noise, as a share of the bounding box's diagonal, and turned at random.
[[nodiscard]] SampledSurface disturbed(SampledSurface surface, float noise, unsigned seed);

/// A scan's distinct, finite positions, moved so that they give no hint of the sensor. Its `normals`
/// point to the sensor, at the file's origin; for a classified survey, up on the ground and zero elsewhere.
[[nodiscard]] SampledSurface bare_scene(const std::filesystem::path& path);

/// The percentage of `normals` that face their `guides`, of those whose cosine is beyond `least_cosine`.
[[nodiscard]] double percent_facing(std::span<const Vec3> normals, std::span<const Vec3> guides,
                                    float least_cosine);

/// Signs ignored.
[[nodiscard]] double rms_degrees(std::span<const Vec3> normals, std::span<const Vec3> truth);

}  // namespace urchin::test
