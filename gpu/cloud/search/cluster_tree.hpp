#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "gpu/cloud/search/clusters.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

// A tree whose nodes can stand in for their points, in sums over many of them.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

enum class Visit : std::uint8_t { skip, take, open };

struct ClusterView : ClusterArrays {
  /// Calls `take(entry)` for the nodes that `judge(ball)` takes, and the points of the twigs that
  /// it opens, in curve order.
  template <class Judge, class Take>
  URCHIN_PORTABLE void walk(const Judge& judge, const Take& take) const {
    std::uint32_t node = 1;
    while (true) {
      const Ball ball = balls[place_of(node)];
      const Visit visit = ball.radius < 0 ? Visit::skip : judge(ball);
      if (visit == Visit::open && node < first_twig) {
        node *= 2;
        continue;
      }
      if (visit == Visit::take) take(node);
      if (visit == Visit::open) {
        const Children points = children(node);
        for (std::uint32_t entry = points.first; entry < points.end; ++entry) take(entry);
      }
      node = (node + 1) >> gpu::lowest_bit(node + 1);
      if (node == 1) return;
    }
  }
};

template <class Join>
struct JoinLevel {
  std::uint32_t first;
  Join join;
  URCHIN_PORTABLE void operator()(std::uint32_t index) const { join(first + index); }
};

/// Calls `join(node)` for every node, after its children.
template <class Join>
void join_upward(Device& device, const ClusterArrays& tree, Join join) {
  for (std::uint32_t width = tree.first_twig; width > 0; width /= 2)
    gpu::for_each_index(device, width, JoinLevel<Join>{width, join});
}

/// A point of a ClusterTree. One without mass is left out of every node.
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
  ClusterView tree;
  Ball* balls;
  float* masses;

  URCHIN_PORTABLE void operator()(std::uint32_t node) const {
    const Children children = tree.children(node);
    Ball ball{{0, 0, 0}, -1};
    float mass = 0;
    for (std::uint32_t child = children.first; child < children.end; ++child) {
      mass += masses[child];
      if (masses[child] > 0)
        ball.centre = ball.centre + (balls[child].centre - ball.centre) * (masses[child] / mass);
    }
    // Each ball around balls wastes room, so this one goes around those some levels further down.
    Children below = children;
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

class ClusterTree {
 public:
  /// `mass_of(point)` gives a Mass.
  template <class MassOf>
  ClusterTree(Device& device, std::size_t count, MassOf mass_of)
      : view_{{std::bit_ceil(static_cast<std::uint32_t>(count + 3) / ClusterView::twig_size),
               static_cast<std::uint32_t>(count), nullptr, nullptr, nullptr}},
        balls_(device, view_.entries()),
        masses_(device, view_.entries()) {
    view_.balls = balls_.data();
    view_.masses = masses_.data();
    const std::uint32_t first = view_.entry_of(0);
    gpu::for_each_index(device, count,
                        PlaceMass<MassOf>{mass_of, balls_.data() + first, masses_.data() + first});
    join_upward(device, view_, JoinMasses{view_, balls_.data(), masses_.data()});
  }

  [[nodiscard]] const ClusterView& view() const { return view_; }

 private:
  ClusterView view_;
  Buffer<Ball> balls_;
  Buffer<float> masses_;
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
