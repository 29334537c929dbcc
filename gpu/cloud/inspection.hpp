#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/cloud/draft.hpp"

// Questions about a draft: what is under the pointer, why it faces as it does, and where to look next.

namespace urchin::cloud {

/// The slot of the nearest point that is drawn at a pixel or, failing that, close to it.
[[nodiscard]] std::optional<std::uint32_t> pick(const Draft& draft, const Sight& sight, float x, float y,
                                                float point_scale = 1);

using urchin::Stroke;

/// The way through the forest from a point to its anchor.
struct Path {
  gpu::Buffer<Stroke> links;
  /// The link whose two normals differ most joins this slot to its parent.
  std::uint32_t weakest = no_slot;
  Stroke weakest_link{};
  float weakest_cosine = 1;
  std::size_t beyond_weakest = 0;  ///< The points whose paths all cross it.
};

/// All that is known of one point.
struct Probe {
  std::uint32_t slot = 0;
  Point point{};
  Plane plane{};  ///< As edited.
  std::uint8_t marks = 0;
  float radius = 0;
  std::vector<Vec3> neighbours{};

  // For a point with an oriented normal.
  std::optional<float> confidence{};
  std::uint32_t component = no_component;
  std::uint32_t patch = no_component;
  Path path{};  ///< Without links at an anchor.
};

[[nodiscard]] Probe probe(const Draft& draft, std::uint32_t slot);

/// A component or a patch.
struct Region {
  std::uint32_t number;
  std::uint32_t points;
  std::uint32_t seam;  ///< Its points that a neighbour contradicts.
  float confidence;    ///< The mean, in which a side that the user chose counts as 1.
  bool decided;        ///< The user has chosen most of its sides.
  /// Of the votes across its border, the share that is against it; above a half, a flip would suit them
  /// better.
  float opposition;

  /// In a cloud of so many points.
  [[nodiscard]] bool may_be_wrong(std::size_t total) const;
};

/// The doubts that remain in a draft. Regions come largest first; those deleted whole are not listed.
struct Review {
  gpu::Buffer<Edge> doubtful_links;
  std::vector<Region> components;
  std::vector<Region> patches;
  std::vector<std::uint32_t> doubtful_patches;  ///< The numbers of those that may be wrong, largest first.
};

/// Empty unless the model has regions.
[[nodiscard]] Review review(const Draft& draft);

}  // namespace urchin::cloud
