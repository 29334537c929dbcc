#pragma once

#include <cmath>
#include <cstdint>

#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/cloud/search/search.hpp"
#include "gpu/cloud/search/traversal.hpp"

// For sums over many points, as in a Barnes-Hut tree code: a node that is small or far stands in for its
// points.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// A walk's judge of nodes, from one of their balls. It passes over those that have no mass.
template <class Judge>
URCHIN_PORTABLE auto by_ball(const ClusterArrays& tree, const Judge& judge) {
  return [&](std::uint32_t node) {
    const Ball ball = tree.balls[node];
    return ball.radius < 0 ? Visit::skip : judge(ball);
  };
}

/// A weighted point. One without mass is left out of every node.
struct Mass {
  Vec3 position;
  float mass;
};

template <class MassOf>
struct PlaceMass {
  MassOf mass_of;
  Ball* balls;
  float* masses;

  URCHIN_PORTABLE void operator()(std::uint32_t point) const {
    const Mass mass = mass_of(point);
    balls[point] = {mass.position, 0};
    masses[point] = mass.mass;
  }
};

struct JoinMasses {
  ClusterArrays tree;
  Ball* balls;
  float* masses;

  URCHIN_PORTABLE void operator()(std::uint32_t node) const {
    const IndexRange children = tree.children(node);
    Ball ball{{0, 0, 0}, -1};
    float mass = 0;
    for (std::uint32_t child = children.first; child < children.end; ++child) {
      mass += masses[child];
      if (masses[child] > 0)
        ball.centre = ball.centre + (balls[child].centre - ball.centre) * (masses[child] / mass);
    }
    // Each ball around balls wastes room, so this one goes around those some levels further down.
    IndexRange below = children;
    for (int level = 0; level < 3 && below.first < below.end && tree.is_node(below.first); ++level)
      below = {tree.children(below.first).first, tree.children(below.end - 1).end};
    for (std::uint32_t entry = below.first; entry < below.end; ++entry) {
      const float distance = std::sqrt(squared_distance(balls[entry].centre, ball.centre));
      if (masses[entry] > 0) ball.radius = std::max(ball.radius, distance + balls[entry].radius);
    }
    balls[node] = ball;
    masses[node] = mass;
  }
};

/// A bounding ball and a mass for each entry of the implicit tree over some points in curve order.
class Clusters {
 public:
  /// `mass_of(point)` gives a Mass.
  template <class MassOf>
  Clusters(Device& device, std::size_t count, MassOf mass_of)
      : tree_(ClusterArrays::over(count)), balls_(device, tree_.entries()), masses_(device, tree_.entries()) {
    const std::uint32_t first = tree_.entry_of(0);
    gpu::for_each_index(device, count,
                        PlaceMass<MassOf>{mass_of, balls_.data() + first, masses_.data() + first});
    join_upward(device, tree_, JoinMasses{arrays(), balls_.data(), masses_.data()});
  }

  [[nodiscard]] ClusterArrays arrays() const { return {tree_, balls_.data(), masses_.data()}; }
  [[nodiscard]] const float* point_masses() const { return masses_.data() + tree_.entry_of(0); }

 private:
  ImplicitTree<ClusterArrays::points_per_leaf> tree_;
  Buffer<Ball> balls_;
  Buffer<float> masses_;
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
