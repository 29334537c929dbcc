#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "gpu/cloud/visibility/sightings.hpp"
#include "gpu/cloud/visibility/views.hpp"

namespace urchin::cloud::visibility {

/// All that the side of a whole cloud is decided on. It is on the host, and its size is bounded.
struct Sketch {
  RawVector<Disc> discs;
  RawVector<float> point_areas;  ///< By disc.
  Sides relief;                  ///< From -1 to 1, for the flat discs that were read.
  Bulk bulk;
  std::vector<View> views;  ///< The stations that the user gave, then the user's viewpoint, then guesses.
  std::size_t stations;
  bool has_viewpoint;
  Sightings sightings;
};

/// How many discs a cloud of so many points gets.
[[nodiscard]] std::size_t coarse_discs_for(std::size_t points);

/// The roughness up to which a disc counts as flat.
[[nodiscard]] float flat_roughness(std::span<const Disc> discs);

/// `room` is the device memory to work in, in bytes.
[[nodiscard]] Sketch sketch_of(const DiscSample& sample, std::span<const Vec3> stations,
                               std::optional<Vec3> viewpoint, std::size_t room, const Progress& progress);

}  // namespace urchin::cloud::visibility
