#pragma once

#include <cstddef>
#include <cstdint>

// The numbers that meshing turns on. A point's spacing is the square root of the area that it stands for.
// Those marked (scored) were chosen by the scores of the meshes in docs/meshing.md, and those marked (seen)
// by looking at real scans.

namespace urchin::mesh {

/// Fewer points than this with normals make no surface.
inline constexpr std::size_t least_points = 20;

/// The automatic cell, in typical spacings (scored).
inline constexpr float cell_in_spacings = 0.9F;
/// A point stops at the first level whose cell is this many of its own spacings (scored),
inline constexpr float least_cell_in_spacings = 0.55F;
/// and this share of the radius over which its noise was averaged (scored).
inline constexpr float least_cell_in_radii = 0.1F;
/// Where much of a scan is far sparser than is typical, the automatic cell grows until the surface crosses
/// no more than so many cells for each point. This bounds the memory.
inline constexpr float most_cells_a_point = 1.6F;

/// How hard the surface is pulled to the points, against the smoothness of Poisson's equation (scored).
inline constexpr float screening = 4;
/// The indicator's slope at the surface, by the cell. It follows from the width of the spline.
inline constexpr float slope = 0.6F;
/// Red-black sweeps on each level; the coarse levels, which cost nothing, have four times as many.
inline constexpr int sweeps = 8;
/// The points surround something if the mean of their normals, by area, is shorter than this. For half a ball
/// it is 0.5.
inline constexpr float most_openness = 0.25F;
/// Room around the points, as a share of their box, in which holes can close.
inline constexpr float padding = 0.15F;

/// A vertex is fitted to the points within so many spacings (scored),
inline constexpr float fit_in_spacings = 1.6F;
/// or under noise, within this share of the radius over which it was averaged (scored).
inline constexpr float fit_in_radii = 1.05F;
/// Points count less as their normals turn from the vertex's, and not at all below this cosine (scored).
inline constexpr float least_agreement = 0.7F;
/// It moves by no more than so many cells, or it could crumple the mesh where points are sparse (scored,
/// seen).
inline constexpr float longest_move = 0.6F;

/// A vertex further than so many spacings from the nearest point is made up (seen).
inline constexpr float support_in_spacings = 1.3F;
/// A made-up patch within a surface is kept if no more than so many points are missing from it (seen).
inline constexpr float largest_gap = 60;
/// A closed part that faces outward is kept whole if no more than this share of it is made up (seen).
inline constexpr float most_made_up = 0.3F;
/// A part that stands on fewer points than this is a bubble (seen).
inline constexpr float least_part = 24;

/// A preview takes no more points than these, which each kind of device meshes at once.
inline constexpr std::size_t preview_points_on_a_card = 200'000;
inline constexpr std::size_t preview_points_on_a_cpu = 25'000;

/// Each round of simplifying may collapse this share of the edges, the cheapest.
inline constexpr float collapsing_share = 0.4F;
/// How much more a border resists being moved than a face does.
inline constexpr float border_stiffness = 100;
/// The cosine of the furthest that a collapse may turn a triangle.
inline constexpr float least_turn_cosine = 0.3F;

}  // namespace urchin::mesh
