// Every pair of scans is aligned. The best pairs join them into a tree, and all that agree with that tree
// then share out the error that remains.

#include "gpu/align/alignment.hpp"

#include <algorithm>

#include <Eigen/Cholesky>

#include "gpu/align/pair.hpp"
#include "gpu/align/thresholds.hpp"

namespace urchin::align {
namespace {

struct Join : PairAlignment {
  std::size_t fixed;
  std::size_t moving;

  [[nodiscard]] bool is_better_than(const Join& other) const {
    return std::pair(doubt == Doubt::none, best.score) >
           std::pair(other.doubt == Doubt::none, other.best.score);
  }
  /// How far the poses of its two scans are from what it says, at its overlap.
  [[nodiscard]] Twist error(const Pose& of_fixed, const Pose& of_moving) const {
    return twist_of(of_fixed.inverse() * of_moving * best.pose.inverse(), best.centre);
  }
  [[nodiscard]] bool agrees_with(std::span<const Pose> poses) const {
    const Twist off = error(poses[fixed], poses[moving]);
    return off.segment<3>(3).norm() + best.radius * (off.head<3>().norm() + std::abs(off[6])) <
           2 * distinct_poses * step;
  }
};

/// Prim's tree, from the first scan. A scan inherits the doubt of the one that it is joined to.
std::vector<Alignment> join_scans(std::span<const Join> joins, std::vector<Pose>& poses) {
  std::vector<Alignment> found(poses.size());
  std::vector<bool> is_joined(poses.size());
  is_joined[0] = true;
  found[0].doubt = Doubt::none;
  while (true) {
    const Join* next = nullptr;
    for (const Join& join : joins) {
      if (is_joined[join.fixed] != is_joined[join.moving] && (next == nullptr || join.is_better_than(*next)))
        next = &join;
    }
    if (next == nullptr) return found;
    const bool is_forward = is_joined[next->fixed];
    const auto [partner, scan] =
        is_forward ? std::pair(next->fixed, next->moving) : std::pair(next->moving, next->fixed);
    poses[scan] = poses[partner] * (is_forward ? next->best.pose : next->best.pose.inverse());
    found[scan] = {.rms = next->best.rms * scale_of(poses[next->fixed]),
                   .overlap = next->best.overlap,
                   .doubt = next->doubt == Doubt::none ? found[partner].doubt : next->doubt,
                   .partner = partner};
    is_joined[scan] = true;
  }
}

/// One Gauss-Newton step on the pose graph. Each scan's twist is in its own frame.
void share_out_errors(std::span<const Join> joins, std::vector<Pose>& poses, bool scales) {
  constexpr double nudge = 1e-6;
  constexpr Eigen::Index each = freedoms;
  const Eigen::Index size = each * std::ssize(poses);
  Eigen::MatrixXd system = Eigen::MatrixXd::Zero(size, size);
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(size);
  for (const Join& join : joins) {
    const Pose& fixed = poses[join.fixed];
    const Pose& moving = poses[join.moving];
    const Twist error = join.error(fixed, moving);
    std::array<Information, 2> slopes{Information::Zero(), Information::Zero()};
    for (Eigen::Index freedom = 0; freedom < (scales ? each : each - 1); ++freedom) {
      const Pose nudged = pose_of(Twist::Unit(freedom) * nudge, Eigen::Vector3d::Zero());
      if (join.fixed > 0) slopes[0].col(freedom) = (join.error(fixed * nudged, moving) - error) / nudge;
      slopes[1].col(freedom) = (join.error(fixed, moving * nudged) - error) / nudge;
    }
    const std::array first{each * static_cast<Eigen::Index>(join.fixed),
                           each * static_cast<Eigen::Index>(join.moving)};
    for (std::size_t row = 0; row < 2; ++row) {
      const Information weighed = slopes[row].transpose() * join.best.information;
      gradient.segment<each>(first[row]) += weighed * error;
      for (std::size_t column = 0; column < 2; ++column)
        system.block<each, each>(first[row], first[column]) += weighed * slopes[column];
    }
  }
  system.diagonal().array() += 1e-3;
  const Eigen::VectorXd steps = system.ldlt().solve(-gradient);
  for (std::size_t scan = 1; scan < poses.size(); ++scan)
    poses[scan] = poses[scan] * pose_of(steps.segment<each>(each * static_cast<Eigen::Index>(scan)),
                                        Eigen::Vector3d::Zero());
}

/// Sure pairs that contradict the tree show that one of them is wrong, and nothing tells which.
void settle_graph(std::vector<Join> joins, std::vector<Pose>& poses, std::vector<Alignment>& found,
                  bool scales) {
  for (const Join& join : joins) {
    if (join.doubt != Doubt::none || join.agrees_with(poses)) continue;
    for (const std::size_t scan : {join.fixed, join.moving})
      found[scan].doubt = found[scan].doubt == Doubt::none ? Doubt::rival : found[scan].doubt;
  }
  std::erase_if(joins, [&poses](const Join& join) { return !join.agrees_with(poses); });
  for (int round = 0; round < 4 && joins.size() >= poses.size(); ++round)
    share_out_errors(joins, poses, scales);
}

}  // namespace

std::vector<Alignment> align_scans(std::span<const Scan> scans, const Options& options, Progress& progress) {
  std::vector<PreparedScan> prepared;
  std::vector<Pose> poses;
  progress.stage("samples", [&] {
    for (const Scan& scan : scans) {
      prepared.push_back(prepare_scan(scan, progress));
      poses.push_back(pose_of(scan.given));
    }
  });
  std::vector<Join> joins;
  progress.stage("align", [&] {
    const std::size_t pairs = scans.size() * (scans.size() - 1) / 2;
    for (std::size_t moving = 1; moving < scans.size(); ++moving) {
      for (std::size_t fixed = 0; fixed < moving; ++fixed) {
        progress.advance(moving * (moving - 1) / 2 + fixed, pairs);
        const Join join{align_pair(prepared[fixed], prepared[moving], poses[fixed].inverse() * poses[moving],
                                   options, progress),
                        fixed, moving};
        if (join.doubt != Doubt::no_overlap) joins.push_back(join);
      }
    }
  });
  std::vector<Alignment> found = join_scans(joins, poses);
  settle_graph(std::move(joins), poses, found, options.scales);
  for (std::size_t scan = 0; scan < found.size(); ++scan) found[scan].pose = matrix_of(poses[scan]);
  found.erase(found.begin());
  return found;
}

}  // namespace urchin::align
