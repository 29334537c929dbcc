#pragma once

#include <cstddef>
#include <cstdint>

// The numbers that alignment turns on. Lengths are in steps, the spacing of the coarse levels. Those marked
// (scored) were chosen by the scores of the pairs in docs/aligning.md.

namespace urchin::align {

/// A larger scan is sampled at random first.
inline constexpr std::size_t most_scan_points = 2'000'000;
/// The step is found from a sample of this size.
inline constexpr std::size_t step_sample = 50'000;
/// The step leaves about so many points of the smaller scan (scored),
inline constexpr float coarse_points = 3000;
/// unless it would have to be so many times shorter than the larger scan's own.
inline constexpr float most_step_ratio = 3;
/// Of the fine levels, on which the best pose is polished.
inline constexpr float fine_spacing = 0.2F;
inline constexpr int plane_neighbours = 12;
/// A point is on a border if its neighbours' mean is off to a side by this share of their reach (scored).
inline constexpr float border_offset = 0.3F;

inline constexpr float descriptor_radius = 8;
/// From a given start, a point's partner is sought within this share of the moving scan's radius.
inline constexpr float given_reach = 0.6F;
/// Two matches agree if their lengths differ by less than this (scored),
inline constexpr float length_slack = 1.2F;
/// and, where the scale is sought, by this share.
inline constexpr float scale_slack = 0.08F;
/// Scales are tried at so many ratios each way, each this much beyond the last.
inline constexpr int scale_trials = 5;
inline constexpr float scale_ratio = 1.22F;

/// Points are paired only if their normals are within this cosine (scored).
inline constexpr float least_agreement = 0.8F;
/// A point fits if it lies within this of the other surface (scored).
inline constexpr float fit_height = 0.8F;
/// One that misses, but is within this of it, speaks against the pose (scored).
inline constexpr float conflict_reach = 12;
/// The score is what fits, over the square of 1 and so many times the conflicts for each fit (scored).
inline constexpr float conflict_cost = 1.5F;
/// How much a direction that few normals have counts for; the smaller, the more (scored).
inline constexpr float rarity_floor = 0.1F;

/// So many matches each propose a pose.
inline constexpr int most_seeds = 1500;
/// A given start is taken with no search around it if so much of the scans fits there,
inline constexpr float sure_fit = 0.35F;
/// with no more conflicts than this for each point that does (scored).
inline constexpr float sure_conflicts = 0.15F;
/// In the end, pairs count up to so many times their own root mean square height.
inline constexpr float noise_widths = 5;

/// Poses that put the points this far apart are different ones.
inline constexpr float distinct_poses = 3;
/// The best pose must lead every different one by this share of its score (scored),
inline constexpr float least_lead_share = 0.2F;
/// and by this, which is more than chance gives one among many wrong poses (scored).
inline constexpr float least_lead = 0.04F;
/// A fit is poor with more conflicts than this for each point that fits (scored).
inline constexpr float most_conflicts = 0.7F;
/// A motion is free if it moves the surfaces apart by less than this for each unit that it moves them.
inline constexpr float least_stiffness = 0.05F;

}  // namespace urchin::align
