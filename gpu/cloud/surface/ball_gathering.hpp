#pragma once

// The sums in many balls at once. Those that follow each other should lie close, since they walk the tree
// together: as a warp on a card, and as eight lanes on the CPU.

#include <array>

#include "gpu/cloud/surface/ball_fit.hpp"
#include "gpu/runtime/warps.hpp"

#ifndef __CUDACC__
#include "gpu/runtime/lanes.hpp"
#endif

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

#ifndef __CUDACC__
/// `BallSearch::gather` in each lane.
class LaneGatherer {
 public:
  static constexpr std::uint32_t lanes = gpu::lanes::count;

  URCHIN_AVX2 LaneGatherer(const BallSearch& search, const std::array<Ball, lanes>& balls) : search_(search) {
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      centres_.set(lane, balls[lane].centre);
      radii_[lane] = balls[lane].radius;
    }
    over_squared_radii_ = 1 / (radii_ * radii_);
  }

  /// As `walk_together`.
  URCHIN_AVX2 void walk() {
    const ClusterArrays& tree = search_.tree;
    Integers waiting_for = radii_ == 0;  // for a node that never comes
    std::uint32_t node = 1;
    while (true) {
      const Ball ball = tree.balls[node];
      const Vectors offsets = gpu::lanes::all(ball.centre) - centres_;
      const Floats reach = radii_ + ball.radius;
      const Integers present = waiting_for == 0;
      const Integers met = present & ~(dot(offsets, offsets) >= reach * reach);
      if (ball.radius >= 0 && gpu::lanes::any(met)) {
        const Integers open = met & (ball.radius > BallArrays::detail * radii_);
        if (gpu::lanes::any(met & ~open)) add(node, met & ~open, search_.spreads[node]);
        if (gpu::lanes::any(open) && !tree.is_leaf(node)) {
          waiting_for |= present & ~open & static_cast<std::int32_t>(node_after(node));
          node *= 2;
          continue;
        }
        const IndexRange points = gpu::lanes::any(open) ? tree.children(node) : IndexRange{};
        for (std::uint32_t entry = points.first; entry < points.end; ++entry) add(entry, open, {});
      }
      node = node_after(node);
      if (node == 1) return;
      waiting_for &= waiting_for != static_cast<std::int32_t>(node);
    }
  }

  [[nodiscard]] URCHIN_AVX2 BallSums sums(std::uint32_t lane) const {
    return {weights_[lane], offsets_.at(lane), {squares_.at(lane), products_.at(lane)}, steps_.at(lane)};
  }

 private:
  using Floats = gpu::lanes::Floats;
  using Integers = gpu::lanes::Integers;
  using Vectors = gpu::lanes::Vectors;

  [[gnu::always_inline]] URCHIN_AVX2 void add(std::uint32_t entry, Integers taking, const Spread& own) {
    using gpu::lanes::all;
    const Vectors whole = all(search_.tree.balls[entry].centre) - centres_;
    const Floats inside = gpu::lanes::greater(1 - dot(whole, whole) * over_squared_radii_, Floats{});
    const Floats weight = taking ? inside * inside * search_.tree.masses[entry] : Floats{};
    const Vectors a = either(weight != 0, whole, Vectors{});
    weights_ += weight;
    offsets_ = offsets_ + a * weight;
    squares_ = squares_ + (Vectors{a.x * a.x, a.y * a.y, a.z * a.z} + all(own.squares)) * weight;
    products_ = products_ + (Vectors{a.x * a.y, a.y * a.z, a.z * a.x} + all(own.products)) * weight;
    if (search_.steps != nullptr) steps_ = steps_ + all(search_.steps[entry]) * weight;
  }

  Vectors centres_{};
  Floats radii_{};
  Floats over_squared_radii_{};
  Floats weights_{};
  Vectors offsets_{};
  Vectors squares_{};
  Vectors products_{};
  Vectors steps_{};
  const BallSearch& search_;
};

template <class Fit>
URCHIN_AVX2 void gather_in_lanes(const BallSearch& search, const Fit& fit, std::uint32_t first,
                                 std::uint32_t count) {
  std::array<Ball, LaneGatherer::lanes> balls{};
  for (std::uint32_t lane = 0; lane < balls.size() && first + lane < count; ++lane)
    balls[lane] = fit.ball(first + lane);
  LaneGatherer gatherer(search, balls);
  gatherer.walk();
  for (std::uint32_t lane = 0; lane < balls.size(); ++lane) {
    if (balls[lane].radius != 0) fit.take(first + lane, gatherer.sums(lane));
  }
}
#endif

template <class Fit>
struct GatherOne {
  BallSearch search;
  Fit fit;

  URCHIN_PORTABLE void operator()(std::uint32_t index) const {
    const Ball ball = fit.ball(index);
    if (ball.radius != 0) fit.take(index, search.gather(ball.centre, ball.radius));
  }
};

/// Calls `fit.take(index, sums)` for each `fit.ball(index)` that has a radius.
template <class Fit>
void gather_balls(Device& device, std::size_t count, const BallSearch& search, const Progress& progress,
                  const Fit& fit) {
#ifndef __CUDACC__
  if (gpu::lanes::has_avx2()) {
    constexpr std::uint32_t lanes = LaneGatherer::lanes;
    gpu::for_each_in_batches(device, (count + lanes - 1) / lanes, 2 * gather_steps, progress,
                             gpu::Report::nothing, [&](std::uint32_t packet) {
                               gather_in_lanes(search, fit, packet * lanes,
                                               static_cast<std::uint32_t>(count));
                             });
    return;
  }
#endif
  gpu::for_each_spread_out(device, count, gather_steps, progress, GatherOne<Fit>{search, fit});
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
