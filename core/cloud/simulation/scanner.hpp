#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/cloud/samples.hpp"
#include "core/cloud/simulation/world.hpp"

// Simulated scanners, and what is done to their scans before anyone computes normals.

namespace urchin::cloud::simulation {

/// A fan of rays about its station's x axis. Angles are in radians, and lengths in metres.
struct Scanner {
  float width = full_turn;  ///< In azimuth.
  float lowest = -1;        ///< In elevation.
  float highest = 1.55F;
  int rows = 0;  ///< Zero to space the rows as closely as the columns.
  float most_range = 100;
  float noise = 0.002F;    ///< The deviation of a range.
  float noise_growth = 0;  ///< More of it, for each square metre of range.
  float warp = 0;  ///< The height of smooth waves in a whole scan's ranges, for each square metre of range.
  float misregistration = 0;  ///< The deviation of a whole scan's place.

  [[nodiscard]] static Scanner tripod() { return {}; }
  [[nodiscard]] static Scanner spinning_lidar(int beams);
  [[nodiscard]] static Scanner depth_camera();
  /// One ring of rays, in the plane across its station's z axis.
  [[nodiscard]] static Scanner profiler();
};

struct Station {
  Vec3 position{};
  Axes axes{};
};

/// The true normals are zero on foliage.
struct Survey : SampledSurface {
  std::vector<Vec3> stations{};
};

/// Shares about so many `rays` among the stations, and merges what they hit.
[[nodiscard]] Survey scan(const World& world, const Scanner& scanner, std::span<const Station> stations,
                          std::size_t rays, Dice& dice);

/// About `count` points, evenly over every surface within `radius` of the origin, seen or not.
[[nodiscard]] Survey sample_evenly(const World& world, float radius, std::size_t count, float noise,
                                   Dice& dice);

/// Leaves one point in each cell of a grid that is as fine as leaves about `count`.
[[nodiscard]] Survey thinned(const Survey& survey, std::size_t count);

[[nodiscard]] Survey cropped(const Survey& survey, const Box& box);

}  // namespace urchin::cloud::simulation
