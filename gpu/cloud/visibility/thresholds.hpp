#pragma once

#include <cstddef>
#include <cstdint>

// The constants of orientation by visibility that were set by hand. Unless a line says otherwise, they were
// chosen on simulated scans and checked on the real ones. Those that were fitted are in fitted_weights.cpp.

namespace urchin::cloud::visibility {

// Discs

/// The sample that the whole cloud's side is decided on. More discs did not decide better.
inline constexpr std::size_t coarse_discs = 8192;
/// The sample that casts shadows on the points themselves.
inline constexpr std::size_t fine_discs = 131'072;
/// Fewer span no surface.
inline constexpr std::size_t fewest_discs = 3;
/// A disc's plane is fitted within so many of its radii, which holds as many discs as a plane needs points.
inline constexpr float fit_radii = 1.8F;
/// Thickness over width. A disc that is rougher is clutter, such as foliage, and has no side of its own...
inline constexpr float most_flat_roughness = 0.35F;
/// ...unless that would leave less than this share of a noisy cloud.
inline constexpr float least_flat_share = 0.4F;

// Depth maps

/// Discs cast shadows of so many radii, which closes the gaps between them. Rough ones let some rays by.
inline constexpr float shadow_radii = 1.7F;
inline constexpr float rough_shadow_radii = 1.1F;
inline constexpr float porous_roughness = 0.5F;
/// A point is hidden if it lies this far behind a disc, as a share of the shadow's radius.
inline constexpr float depth_tolerance = 0.15F;
/// At a smaller cosine, the error of a normal could put a view on its wrong side.
inline constexpr float least_cosine = 0.15F;
/// From afar, the band just behind a silhouette is narrower than a pixel, and would seem to be in sight.
inline constexpr float least_far_cosine = 0.35F;

// Views

/// Candidates beside the surface, and all around it.
inline constexpr std::size_t near_views = 320;
inline constexpr std::size_t far_views = 48;
/// Their distances from the surface, and from the middle, in radii of the cloud.
inline constexpr float nearest_view = 0.07F;
inline constexpr float furthest_near_view = 1.5F;
inline constexpr float far_view_distance = 4;
/// A view keeps so many disc radii clear of the surface.
inline constexpr float view_clearance = 1.5F;
/// A longer trajectory is thinned to so many stations.
inline constexpr std::size_t most_stations = 96;

// Neighbouring discs

/// Two flat discs are neighbours within so many of their mean radius.
inline constexpr float joint_radii = 3.5F;
/// They lie on one smooth patch if their normals' cosine is above the first, and the step between them is
/// less steep to both than the slope. Under the second cosine, and steeper to both, they flank a crease.
inline constexpr float smooth_cosine = 0.93F;
inline constexpr float crease_cosine = 0.7F;
inline constexpr float joint_slope = 0.2F;

// Hypotheses

/// How many are grown, each from a view that contradicts all before it.
inline constexpr std::size_t seeds = 6;
/// The views that a hypothesis is grown by, and judged by.
inline constexpr std::size_t most_views = 24;
/// A view must add this share of the flat discs to be taken.
inline constexpr float least_gain = 0.001F;
/// What seeing one disc from behind costs a view, against seeing a new one from the front.
inline constexpr float growing_penalty = 4;
inline constexpr float explaining_penalty = 2;
/// A view's say is the share that it sees from the front, to this power.
inline constexpr float purity_power = 12;
/// Two hypotheses that differ on less than this share of the flat discs are one.
inline constexpr float least_difference = 0.06F;

// One scanner, found from the density of the points

/// It is looked for if one view sees this share of the flat discs.
inline constexpr float least_single_view = 0.4F;
inline constexpr std::size_t density_samples = 384;
/// The mean deviation of the logarithms of the points' areas, and of their squared ranges, must exceed this.
inline constexpr float least_density_spread = 0.15F;
/// It must explain this share of that deviation, and stand before this share of the discs.
inline constexpr float least_explained = 0.4F;
inline constexpr float least_facing = 0.9F;

// The choice. Scores are logarithms of odds.

/// Hypotheses that differ on this share of the flat discs give different answers.
inline constexpr float rival_difference = 0.3F;
/// The side is doubtful if the rivals' probabilities sum to more. Confidence is a half there.
inline constexpr float doubtful_probability = 0.15F;
/// Sensors and pins end the doubt if they leave less than this share of the points uncertain.
inline constexpr float least_doubtful_share = 0.1F;
/// No scan shows one smooth surface from two sides. Simulated scans seldom tempt a hypothesis to, so the fit
/// makes too little of that, and `cue::torn` beyond the first costs the second besides.
inline constexpr float usual_tearing = 0.1F;
inline constexpr float tearing_penalty = 30;
/// What the user's word adds to a score: enough to overrule any evidence.
inline constexpr float decisive = 30;
/// What a level surface gains by facing along z when no vertical is given. It leaves a tie doubtful.
inline constexpr float habit_of_z_up = 0.6F;
/// What it gains by facing all one way along the vertical, so that a roof above the ground is no ceiling.
inline constexpr float level_odds = 2;
/// Openness is the length of the mean unit normal: 0 for a closed surface, 0.5 for a hemisphere. A scene that
/// is more open than the first may lie under the sky. One that passes the second, and whose convexity is
/// within the third, is a sheet and has no inside.
inline constexpr float outdoor_openness = 0.25F;
inline constexpr float sheet_openness = 0.7F;
inline constexpr float sheet_convexity = 0.15F;

// Winding numbers

/// They are spared only for a surface that is plainly no solid: its doubt is under the first of these, its
/// `cue::unseen` under the second, and its share of points in thin walls under the third.
inline constexpr float plain_doubt = 0.1F;
inline constexpr float plain_unseen = -2;
inline constexpr float plain_wall_share = 0.25F;
/// What being watertight adds to the score of facing out of the solids. Real rooms are seldom so closed.
inline constexpr float watertight_odds = 2.5F;
/// No scan is without shadows, so a cloud that is as closed as a model gains this too: all of it under the
/// first openness, and none from the second on. Real rooms have 0.05 or more.
inline constexpr float sealed_odds = 8;
inline constexpr float sealed_openness = 0.006F;
inline constexpr float unsealed_openness = 0.012F;
/// A hypothesis contradicts the solids if it agrees with them less than this, from -1 to 1.
inline constexpr float least_solid_agreement = -0.5F;
/// In a cloud that is not watertight, the closed pieces keep their own sides if they agree by more than this.
inline constexpr float least_piece_agreement = 0.5F;

// Bare shapes, which show no side

/// A box has this share of its flat discs on faces in three directions, and under the second standing before
/// others.
inline constexpr float boxy_share = 0.85F;
inline constexpr float bare_share = 0.008F;
/// A sheet is more open than the first, and has the second share of its discs on one smooth patch.
inline constexpr float bare_sheet_openness = 0.8F;
inline constexpr float bare_sheet_share = 0.95F;
/// The better side of either leads the other by no more than this.
inline constexpr float bare_lead = 0.3F;

// From views to points

/// The guessed views that light the points, and how often they may cover the surface.
inline constexpr std::size_t lighting_views = 48;
inline constexpr int lighting_rounds = 4;
/// Above this `cue::unseen`, views miss over a third of a hypothesis, and the discs alone lead the points.
inline constexpr float most_lit_unseen = -0.9F;
/// The say of a station that the user gave, against that of a view that was guessed.
inline constexpr float station_weight = 4;
/// The prior of a point that every view agrees on, in units of one neighbour's full vote.
inline constexpr float lit_prior = 0.3F;
/// The roughness at which that is halved.
inline constexpr float prior_roughness = 0.3F;
/// The say of the disc that stands for a point, against that of all the views together.
inline constexpr float disc_weight = 0.05F;

}  // namespace urchin::cloud::visibility
