#include "gpu/align/refinement.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace urchin::align {
namespace {

void take_sums(std::span<const Comparison> runs, std::size_t probes, Candidate& candidate) {
  Candidate all{candidate.pose, candidate.centre, candidate.radius};
  Eigen::Vector3d positions = Eigen::Vector3d::Zero();
  double position_squares = 0;
  for (const Comparison& run : runs) {
    std::size_t entry = 0;
    for (Eigen::Index row = 0; row < all.gradient.size(); ++row) {
      all.gradient[row] += run.gradient[static_cast<std::size_t>(row)];
      for (Eigen::Index column = 0; column <= row; ++column)
        all.information(row, column) += run.information[entry++];
    }
    all.weight += run.weight;
    all.noise += run.squares;
    all.rms += run.overlap_squares;
    all.fit += run.fit;
    all.conflict += run.conflict;
    all.overlap += run.overlapping;
    positions += vector_of(run.positions);
    position_squares += run.position_squares;
  }
  all.information = all.information.selfadjointView<Eigen::Lower>().toDenseMatrix();
  all.rms = std::sqrt(all.rms / std::max(all.overlap, 1.0));
  for (double* const count : {&all.fit, &all.conflict, &all.overlap}) *count /= static_cast<double>(probes);
  if (all.weight > 0) {
    // The sums move to the middle of the overlap, where a turn is least like a shift.
    const Eigen::Vector3d middle = positions / all.weight;
    Information recentre = Information::Identity();
    recentre.block<3, 3>(0, 3) << 0, middle.z(), -middle.y(), -middle.z(), 0, middle.x(), middle.y(),
        -middle.x(), 0;
    recentre.block<1, 3>(6, 3) = -middle.transpose();
    all.information = recentre * all.information * recentre.transpose();
    all.gradient = recentre * all.gradient;
    all.centre += middle;
    all.radius = std::sqrt(std::max(position_squares / all.weight - middle.squaredNorm(), 0.0));
    all.noise = std::sqrt(all.noise / all.weight);
  }
  candidate = all;
}

/// For each freedom, how much of it moves the overlap by 1; 0 for one that is not sought.
Twist unit_twist(const Candidate& candidate, bool scales) {
  const double angle = 1 / candidate.radius;
  return (Twist() << angle, angle, angle, 1, 1, 1, scales ? angle : 0).finished();
}

bool can_move(const Candidate& candidate) { return candidate.weight > 4 && candidate.radius > 0; }

}  // namespace

void LevelPair::compare(std::span<Candidate> candidates, const Gaze& gaze, PairNormal normal) const {
  progress.throw_if_cancelled();
  if (candidates.empty()) return;
  std::vector<Trial> trials;
  trials.reserve(candidates.size());
  for (Candidate& candidate : candidates) {
    candidate.centre = vector_of(rounded(candidate.centre));
    trials.push_back({motion_of(candidate.pose), rounded(candidate.centre), static_cast<float>(gaze.reach),
                      static_cast<float>(gaze.height)});
  }
  const auto probes = static_cast<std::uint32_t>(std::min(gaze.probes, moving.sites.size()));
  const RawVector<Comparison> sums =
      URCHIN_DISPATCH(*fixed.sites.device(), compare_levels, fixed, moving, trials, probes, normal);
  const std::size_t runs = sums.size() / trials.size();
  for (std::size_t index = 0; index < trials.size(); ++index)
    take_sums(std::span(sums).subspan(index * runs, runs), probes, candidates[index]);
}

double LevelPair::improve(std::span<Candidate> candidates, const Gaze& gaze) const {
  constexpr double damping = 1e-3;  // so that noise does not drive a motion that is free
  compare(candidates, gaze);
  double furthest = 0;
  for (Candidate& candidate : candidates) {
    if (!can_move(candidate)) continue;
    const auto units = unit_twist(candidate, scales).asDiagonal().toDenseMatrix();
    const Information system =
        units * candidate.information * units + damping * candidate.weight * Information::Identity();
    const Twist step = system.ldlt().solve(-units * candidate.gradient);
    Twist twist = units * step;
    twist[6] = std::clamp(twist[6], -0.03, 0.03);
    candidate.pose = pose_of(twist, candidate.centre) * candidate.pose;
    furthest = std::max(furthest, step.norm());
  }
  return furthest;
}

/// Noisy normals make even a plane seem stiff. Two scans' noise is independent, so it shows in the
/// differences of their normals, and can be taken off.
double LevelPair::stiffness(Candidate candidate, const Gaze& gaze) const {
  compare({&candidate, 1}, gaze);
  if (!can_move(candidate)) return 0;
  Candidate noise = candidate;
  compare({&noise, 1}, gaze, PairNormal::difference);
  const auto units = unit_twist(candidate, scales).asDiagonal().toDenseMatrix();
  Information system = units * (candidate.information - noise.information) * units / candidate.weight;
  if (!scales) system(6, 6) = 1;
  const Eigen::SelfAdjointEigenSolver<Information> solver(system, Eigen::EigenvaluesOnly);
  return std::sqrt(std::max(solver.eigenvalues()[0], 0.0));
}

}  // namespace urchin::align
