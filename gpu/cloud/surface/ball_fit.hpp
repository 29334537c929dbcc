#pragma once

#include <numbers>

#include "gpu/cloud/search/clusters.hpp"
#include "gpu/cloud/stages/principal_plane.hpp"

// Planes through all the points in a ball, at a cost that does not grow with their number.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// Weighted sums of offsets from a ball's centre.
struct BallSums {
  float weight = 0;
  Vec3 offset{};
  Spread spread{};
  Vec3 step{};  ///< Of the search's `steps`, if it has them.

  /// 1 at the centre, falling smoothly to 0 at the radius. Over a disc it averages a third.
  [[nodiscard]] static constexpr float falloff(Vec3 from_centre, float over_squared_radius) {
    const float inside = std::max(1 - dot(from_centre, from_centre) * over_squared_radius, 0.0F);
    return inside * inside;
  }

  constexpr void add(float mass, Vec3 from_centre, const Spread& own = {}) {
    weight += mass;
    offset = offset + from_centre * mass;
    spread = spread + (Spread::of(from_centre) + own) * mass;
  }

  [[nodiscard]] constexpr Vec3 mean() const { return offset * (1 / weight); }

  /// The area that each point stands for, on a plane through the middle of a ball of this radius.
  [[nodiscard]] URCHIN_PORTABLE float point_area(Vec3 normal, float radius) const {
    const float count = std::max(weight, 1.0F);
    const Vec3 sideways = (offset - normal * dot(offset, normal)) * (1 / count);
    // At a border, part of the ball is empty: half, where its points' mean is 0.29 radii off centre.
    const float filled = std::max(1 - 1.7F * std::sqrt(dot(sideways, sideways)) / radius, 0.25F);
    return filled * std::numbers::pi_v<float> / 3 * radius * radius / count;
  }

  [[nodiscard]] URCHIN_PORTABLE PrincipalPlane plane(Vec3 centre) const {
    const auto [squares, products] = spread * (1 / weight) + Spread::of(mean()) * -1;
    if (!is_finite(squares)) return {};
    Eigen::Matrix3f covariance;
    covariance(0, 0) = squares.x;
    covariance(1, 1) = squares.y;
    covariance(2, 2) = squares.z;
    covariance(0, 1) = covariance(1, 0) = products.x;
    covariance(1, 2) = covariance(2, 1) = products.y;
    covariance(2, 0) = covariance(0, 2) = products.z;
    return principal_plane(covariance, centre);
  }
};

struct BallSearch : BallArrays {
  const Vec3* steps = nullptr;  ///< By entry: a further value to add up.

  [[nodiscard]] static constexpr Visit judge(const Ball& node, Vec3 centre, float radius) {
    const float reach = radius + node.radius;
    if (squared_distance(node.centre, centre) >= reach * reach) return Visit::skip;
    return node.radius > detail * radius ? Visit::open : Visit::take;
  }

  [[nodiscard]] URCHIN_PORTABLE BallSums gather(Vec3 centre, float radius) const {
    const float over_squared_radius = 1 / (radius * radius);
    BallSums sums;
    const auto add = [&](std::uint32_t entry) {
      const Vec3 offset = tree.balls[entry].centre - centre;
      const float weight = BallSums::falloff(offset, over_squared_radius) * tree.masses[entry];
      if (weight == 0) return;
      sums.add(weight, offset, tree.is_node(entry) ? spreads[entry] : Spread{});
      if (steps != nullptr) sums.step = sums.step + steps[entry] * weight;
    };
    const auto judge_ball = [&](const Ball& ball) { return judge(ball, centre, radius); };
    walk_together(tree, by_ball(tree, judge_ball), add);
    return sums;
  }
};

/// Owns what a BallSearch reads.
class BallIndex {
 public:
  explicit BallIndex(const Buffer<Point>& points);

  [[nodiscard]] BallSearch search() const { return {{clusters_.arrays(), spreads_.data()}}; }

 private:
  Clusters clusters_;
  Buffer<Spread> spreads_;
};

/// What one `gather` costs, in the steps of `for_each_in_batches`.
inline constexpr std::size_t gather_steps = 32;

}  // namespace URCHIN_BACKEND_NAMESPACE

/// For each slot, the radius over which its region's noise must be averaged; zero where the nearest
/// neighbours will do. Empty if they will everywhere.
template <Backend B>
Buffer<float> noise_radii(const Buffer<Point>& points, const Buffer<float>& squared_reach,
                          const BallSearch& search, const Progress& progress);

}  // namespace urchin::cloud
