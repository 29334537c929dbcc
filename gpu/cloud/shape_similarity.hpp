#pragma once

#include <cstdint>
#include <vector>

#include "core/hash/planes.hpp"
#include "gpu/cloud/draft.hpp"

// Finding what is shaped like a point's surroundings.

namespace urchin::cloud {

inline constexpr std::size_t descriptor_size = 128;

/// A descriptor and a code for every point of a draft, by slot. A descriptor tells how the surface within
/// `radius` rises and tilts about the point's normal, so it is the same in every pose. It is all zeros for a
/// point that is deleted or has no normal.
struct Shapes {
  Draft draft;
  float radius = 0;
  gpu::Buffer<std::uint8_t> descriptors{};
  hash::Planes planes{};
  double overlap = 1;  ///< Above 1 by as much as the planes are not at right angles.
  gpu::Buffer<hash::Code> codes{};
  std::vector<double> mean{};  ///< Of the descriptors.
  double variance = 0;         ///< Their mean squared distance from that.

  /// Whether they still hold: a selection changes nothing, and an edit does.
  [[nodiscard]] bool describe(const Draft& other) const;
};

/// The radii that make sense for a cloud, in local units.
struct ShapeRadii {
  float least;  ///< A few spacings of its points.
  float usual;
  float most;
};

[[nodiscard]] ShapeRadii shape_radii(const Model& model);

/// Throws if there are no normals with sides. Both back ends give the same bytes.
[[nodiscard]] Shapes describe_shapes(const Draft& draft, float radius, Progress& progress);

/// The point that is most like the picked one within its own surroundings.
struct Place {
  std::uint32_t slot;
  float similarity;
  Vec3 position;
  Vec3 normal;
};

struct ShapeSimilarity {
  static constexpr std::size_t most_places = 250;

  float radius = 0;
  /// By slot, in per cent: 100 for the same descriptor, and 0 for one about as far off as the cloud's typical
  /// point. NaN where there is none.
  gpu::Buffer<float> similarities{};
  std::vector<float> sample{};  ///< Of those, ascending.
  std::vector<Place> places{};  ///< The picked point, and then the most similar first.
};

/// Throws for a point without a descriptor.
[[nodiscard]] ShapeSimilarity find_similar(const Shapes& shapes, std::uint32_t slot);

}  // namespace urchin::cloud
