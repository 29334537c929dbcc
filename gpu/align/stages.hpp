#pragma once

#include <span>

#include "gpu/align/alignment.hpp"
#include "gpu/clean/thinning.hpp"
#include "gpu/cloud/stages/stages.hpp"

// The stages of alignment that run on a device. Each is defined for both back ends by one portable source.

namespace urchin::align {

using gpu::Backend;
using gpu::Buffer;

/// A point's piece of the surface.
struct alignas(16) Site {
  Vec3 position;
  float reach;   ///< The distance to the farthest of its neighbours; negative if it is on a border.
  Vec3 normal;   ///< Of either side; zero if there is none.
  float weight;  ///< More for a direction that few normals have. They average 1.
};

/// A scan, thinned to one spacing.
struct Level {
  cloud::SpatialTree tree;
  Buffer<Site> sites;  ///< By slot.
  bool has_exact_normals = false;
};

/// So many points, or all if it has fewer: one from each run of rows, at random so that no pattern of
/// scanning shows.
template <Backend B>
Scan sample_scan(const Scan& scan, std::size_t most);

template <Backend B>
Scan thin_scan(const Scan& scan, double spacing, const Progress& progress);

/// One that leaves a little more than `count` points, if it has so many.
template <Backend B>
clean::Thinned spacing_for(const Scan& scan, std::size_t count, const Progress& progress);

/// With the positions multiplied by `scale`.
template <Backend B>
Level make_level(const Scan& scan, float scale, const Progress& progress);

/// Histograms of the surface around a point, which no motion changes.
struct alignas(16) Descriptor {
  static constexpr std::uint32_t size = 64;

  std::array<std::uint8_t, size> bins;
};

template <Backend B>
Buffer<Descriptor> describe_sites(const Level& level, float radius, const Progress& progress);

/// A motion as kernels take it.
struct Motion {
  std::array<Vec3, 3> rows;
  Vec3 shift;

  [[nodiscard]] constexpr Vec3 of_direction(Vec3 vector) const {
    return {dot(rows[0], vector), dot(rows[1], vector), dot(rows[2], vector)};
  }
  [[nodiscard]] constexpr Vec3 of(Vec3 position) const { return of_direction(position) + shift; }
};

struct DescribedLevel {
  const Level& level;
  const Buffer<Descriptor>& descriptors;
};

struct Matching {
  Motion start;
  float reach;  ///< From there, within which partners are sought; may be infinite.
  float length_slack;
  float share_slack;
  float shortest;  ///< Matches that are closer together say nothing of a turn.
};

/// Sums over the matches that agree with one, as offsets from that one's two ends.
struct Consensus {
  Vec3 moving_origin;
  Vec3 fixed_origin;
  std::uint32_t votes;
  float count;  ///< Of those that are summed, which may be fewer.
  float moving_squares;
  Vec3 moving;
  Vec3 fixed;
  std::array<Vec3, 3> products;  ///< Each coordinate of the fixed offset, times the moving offset.
};

/// Matches descriptors both ways, and finds the turn about each match's normal that most others agree with.
template <Backend B>
RawVector<Consensus> find_consensus(DescribedLevel fixed, DescribedLevel moving, const Matching& matching,
                                    const Progress& progress);

/// A pose to compare the levels in.
struct Trial {
  Motion motion;
  Vec3 centre;   ///< Of turning and scaling, in the fixed frame.
  float reach;   ///< Within which points are paired.
  float height;  ///< Over the other surface, at which a pair's weight falls to nothing.
};

/// A turn, a shift and a scaling.
inline constexpr std::size_t freedoms = 7;

/// Sums over the probes of one trial.
struct Comparison {
  std::array<float, freedoms*(freedoms + 1) / 2> information;  ///< The lower triangle, row by row.
  std::array<float, freedoms> gradient;
  float weight;
  float squares;   ///< Of the heights, by those weights.
  Vec3 positions;  ///< By those weights, from the centre.
  float position_squares;
  float fit;  ///< These two are by the sites' weights.
  float conflict;
  float overlapping;
  float overlap_squares;
};

/// What the information is summed from: the mean of a pair's normals, or half their difference, which is
/// noise.
enum class PairNormal : std::uint8_t { mean, difference };

/// For each trial in turn, some runs of so many probes, which are an even sample of the moving level.
template <Backend B>
RawVector<Comparison> compare_levels(const Level& fixed, const Level& moving, std::span<const Trial> trials,
                                     std::uint32_t probes, PairNormal normal);

}  // namespace urchin::align
