#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "gpu/tiles/cutting.hpp"

// Where two tiles see the same point, their patches vote on each other's side, and their components are one.

namespace urchin::tiles {

/// A point near a seam, as one tile has solved it.
struct SeamPoint {
  PointId id;
  Vec3 normal;  ///< Its length is the confidence in it.
  std::uint32_t patch;
  std::uint32_t component;
  std::uint32_t owner;  ///< The tile.
};

/// What one tile brings to the join. Its patches and components are numbered from 0.
struct TileSummary {
  RawVector<SeamPoint> points{};  ///< In the order of their ids.
  /// By patch: how far the sample bears out its side, in units of a full vote. Empty if no side may change.
  RawVector<float> priors{};
  RawVector<std::uint8_t> is_owned{};  ///< By component: whether it has any of the tile's own points.
};

/// The join's answer for one tile.
struct Joined {
  RawVector<std::uint32_t> flipped_patches;  ///< Ascending.
  RawVector<std::uint32_t> components;       ///< Their numbers in the whole survey.
};

class Seams {
 public:
  Seams(const Cutting& cutting, Scratch& scratch, Workers& workers)
      : cutting_(cutting), scratch_(scratch), workers_(workers) {}

  /// For every tile, before the passes.
  void put(std::size_t tile, const TileSummary& summary);
  [[nodiscard]] std::vector<Pass> passes();

  [[nodiscard]] Joined joined(std::size_t tile) const;
  [[nodiscard]] std::size_t components() const;

 private:
  void compare(std::size_t tile);
  void join(const Progress& progress);

  const Cutting& cutting_;
  Scratch& scratch_;
  Workers& workers_;
};

/// Disjoint sets of numbers, each named by its lowest.
class Sets {
 public:
  explicit Sets(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

  [[nodiscard]] std::uint32_t name_of(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// Returns whether they were apart.
  bool unite(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({name_of(a), name_of(b)});
    parents_[high] = low;
    return low != high;
  }

 private:
  RawVector<std::uint32_t> parents_;
};

}  // namespace urchin::tiles
