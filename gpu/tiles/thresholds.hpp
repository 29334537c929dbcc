#pragma once

#include <cstddef>

// The constants of work in tiles.

namespace urchin::tiles {

/// Points in a tile with its halo. A smaller one would be nearly all halo.
inline constexpr std::size_t least_tile_points = 1024;
/// A larger one is no faster on a card, and leaves less to share out.
inline constexpr std::size_t most_tile_points = 8'000'000;
/// The share of those that a plan aims at, since it counts only a sample.
inline constexpr double planned_fill = 0.85;

/// A tile whose halo has so many times its own points is cut no further, since each cut only multiplies the
/// work.
inline constexpr std::size_t most_halo_ratio = 3;

/// The number of tiles that see a point, as scratch space is first reckoned.
inline constexpr double usual_overlap = 1.25;

/// The sample has as many points as a tile, within these bounds. The first is twice the number of discs that
/// cast shadows in one piece.
inline constexpr std::size_t least_sample = 262'144;
inline constexpr std::size_t most_sample = 2'000'000;
/// However many tiles there are, each has about so many points of the sample.
inline constexpr std::size_t least_sample_in_tile = 64;

/// A halo is so many times as wide as the distance to a point's farthest neighbour: the second figure where
/// the sample is too thin to show noise at that scale.
inline constexpr double least_halo_reaches = 3;
inline constexpr double most_halo_reaches = 12;
/// And at least so many times the radius over which noise is averaged, since two such fits follow each other.
inline constexpr double halo_noise_radii = 2;

/// What the nearest point of the sample counts for at each point, in units of a full vote: if it is the point
/// itself, always; and otherwise.
inline constexpr float binding_prior = 1000;
inline constexpr float sample_prior = 0.05F;
/// The vote of a point that two tiles both see well.
inline constexpr float seam_vote = 0.25F;

}  // namespace urchin::tiles
