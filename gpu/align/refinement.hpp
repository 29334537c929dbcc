#pragma once

#include <vector>

#include "gpu/align/pose.hpp"

namespace urchin::align {

/// A pose of the moving level, and how the levels compared when it was last tried.
struct Candidate {
  Pose pose;
  Eigen::Vector3d centre;  ///< Of the overlap, in the fixed frame.
  double radius = 0;       ///< Of the overlap.
  Information information = Information::Zero();
  Twist gradient = Twist::Zero();
  double weight = 0;
  double noise = 0;  ///< The root mean square of the heights, by the pairs' weights.
  double rms = 0;    ///< The same over the overlap.
  // These are shares of the probes.
  double fit = 0;
  double conflict = 0;
  double overlap = 0;
  double score = 0;
};

/// How closely to compare.
struct Gaze {
  std::size_t probes;
  double reach;
  double height;
};

/// Two levels of one spacing.
struct LevelPair {
  const Level& fixed;
  const Level& moving;
  bool scales;
  const Progress& progress;

  void compare(std::span<Candidate> candidates, const Gaze& gaze, PairNormal normal = PairNormal::mean) const;
  /// Compares, and moves each to a better pose. Returns the furthest that an overlap has moved.
  // NOLINTNEXTLINE(modernize-use-nodiscard): it is called for what it moves
  double improve(std::span<Candidate> candidates, const Gaze& gaze) const;
  /// How far the surfaces part for each unit of the motion that parts them least.
  [[nodiscard]] double stiffness(Candidate candidate, const Gaze& gaze) const;
};

}  // namespace urchin::align
