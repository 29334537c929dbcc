#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/cloud/inspection.hpp"

// What a view needs beyond a model's own arrays, made on the model's device.

namespace urchin::cloud {

/// A splat's disc holds this many points on average, and so leaves e^-6 of a random sample's surface bare.
inline constexpr float points_per_splat = 6;
/// So points lie sqrt(pi / 6) radii apart.
inline constexpr float spacing_per_radius = 0.7236F;

enum class Lines : std::uint8_t { normals, links, tree };

/// The lines in sight, thinned to be about `gap` pixels apart, or as much more as leaves `most`.
/// Normals and links are those of an even sample of points. The tree loses its twigs and keeps its trunks.
[[nodiscard]] gpu::Buffer<Stroke> strokes_of(const Draft& draft, Lines lines, const Sight& sight, float gap,
                                             std::size_t most);

/// Those of `edges` that are in sight; an even sample if there are more than `most`.
[[nodiscard]] gpu::Buffer<Stroke> strokes_of(const Draft& draft, const gpu::Buffer<Edge>& edges,
                                             const Sight& sight, std::size_t most);

/// From an even sample of the points in sight to their `ends`, which are by slot. A line shows if its point
/// does, even where it leads behind the surface. Those too short to see are left out.
[[nodiscard]] gpu::Buffer<Stroke> strokes_to(const Draft& draft, const gpu::Buffer<Vec3>& ends,
                                             const Sight& sight, float gap, std::size_t most);

// Values to colour by. They are by slot, and NaN where a point has none.

enum class Quantity : std::uint8_t { confidence, curvature, component, patch };

[[nodiscard]] gpu::Buffer<float> values_of(const Draft& draft, Quantity quantity);
[[nodiscard]] gpu::Buffer<float> values_by_slot(const Model& model, std::span<const float> by_row);
[[nodiscard]] gpu::Buffer<Vec3> vectors_by_slot(const Model& model, std::span<const Vec3> by_row);

/// From 0 to 180 degrees, between the draft's normals and `others`. For the eye only: the last bits
/// differ between back ends.
[[nodiscard]] gpu::Buffer<float> angles_to(const Draft& draft, const gpu::Buffer<Vec3>& others);

/// The points that are not deleted and have a value above `least`.
[[nodiscard]] std::size_t count_above(const Draft& draft, const gpu::Buffer<float>& values, float least);

/// The finite values of at most `most` evenly spread points that are not deleted, ascending.
[[nodiscard]] std::vector<float> sample_values(const Draft& draft, const gpu::Buffer<float>& values,
                                               std::size_t most);

/// The smallest stride that leaves at most `most` of `count`.
[[nodiscard]] constexpr std::size_t stride_for(std::size_t count, std::size_t most) {
  return count <= most ? 1 : (count + most - 1) / most;
}

}  // namespace urchin::cloud
