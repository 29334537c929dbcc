// The forest has no direction, and trees are too deep to walk on a card. A tour around each tree
// crosses every edge twice, and a branch is one stretch of the tour. So once each crossing knows its
// place in the tour, "is this point below that one?" takes two comparisons.

#include <cuda/std/bit>

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

constexpr uint32_t tour_end = 0xFFFFFFFF;

/// So many crossings lead to a milestone, or to the tour's end.
struct alignas(8) Leg {
  uint32_t milestone;
  uint32_t length;
};

/// Crossing 2e runs along edge e, and 2e + 1 back.
struct Tour {
  const Edge* edges;
  const uint32_t* tree_of;
  const uint32_t* anchors;
  uint32_t* first_out;  ///< By slot.
  uint32_t* next_out;   ///< By crossing: another that leaves the same point.

  [[nodiscard]] constexpr uint32_t source(uint32_t crossing) const {
    return crossing % 2 == 0 ? edges[crossing / 2].from : edges[crossing / 2].to;
  }

  /// The order of a point's crossings varies between runs. Parents and branches do not depend on it.
  URCHIN_PORTABLE void enlist(uint32_t crossing) const {
    uint32_t& head = first_out[source(crossing)];
    next_out[crossing] = gpu::load_shared(head);
    while (!gpu::replace_if(head, next_out[crossing], crossing)) next_out[crossing] = gpu::load_shared(head);
  }

  [[nodiscard]] constexpr uint32_t after(uint32_t crossing) const {
    const uint32_t back = crossing ^ 1U;
    if (next_out[back] != tour_end) return next_out[back];
    const uint32_t point = source(back);
    return anchors[tree_of[point]] == point ? tour_end : first_out[point];
  }

  /// Both crossings of every 32nd edge.
  [[nodiscard]] static constexpr bool is_milestone(uint32_t crossing) { return crossing % 64 < 2; }
  [[nodiscard]] static constexpr uint32_t milestone_of(uint32_t crossing) {
    return crossing / 64 * 2 + crossing % 2;
  }

  /// Tells each crossing from `start` up to the next milestone how far that is, and returns the start's.
  [[nodiscard]] constexpr Leg walk(uint32_t start, Leg* legs) const {
    Leg leg{after(start), 1};
    for (; leg.milestone != tour_end && !is_milestone(leg.milestone); ++leg.length)
      leg.milestone = after(leg.milestone);
    if (leg.milestone != tour_end) leg.milestone = milestone_of(leg.milestone);
    uint32_t crossing = start;
    for (uint32_t left = leg.length; left > 0; --left) {
      legs[crossing] = {leg.milestone, left};
      crossing = after(crossing);
    }
    return leg;
  }
};

/// Doubles each milestone's leg until it reaches the end.
Buffer<Leg> to_the_end(Buffer<Leg> leg_buffer) {
  for (std::size_t span = 1; span < leg_buffer.size(); span *= 2) {
    const Leg* legs = leg_buffer.data();
    leg_buffer =
        gpu::tabulate<Leg>(*leg_buffer.device(), leg_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
          const Leg leg = legs[index];
          return leg.milestone == tour_end
                     ? leg
                     : Leg{legs[leg.milestone].milestone, leg.length + legs[leg.milestone].length};
        });
  }
  return leg_buffer;
}

}  // namespace

template <>
Buffer<Fork> root_forest<gpu::this_backend>(const Forest& forest, const Buffer<uint32_t>& anchors) {
  Device& device = *anchors.device();
  const std::size_t edge_count = forest.edges.size();
  Buffer<uint32_t> first_out = gpu::filled(device, forest.components.size(), tour_end);
  Buffer<uint32_t> next_out(device, 2 * edge_count);
  const Tour tour{forest.edges.data(), forest.components.data(), anchors.data(), first_out.data(),
                  next_out.data()};
  gpu::for_each_index(device, 2 * edge_count,
                      [=] URCHIN_PORTABLE(uint32_t crossing) { tour.enlist(crossing); });

  Buffer<Leg> leg_buffer(device, 2 * edge_count);
  Leg* legs = leg_buffer.data();
  gpu::for_each_index(device, anchors.size(), [=] URCHIN_PORTABLE(uint32_t tree) {
    const uint32_t start = tour.first_out[tour.anchors[tree]];
    if (start != tour_end && !Tour::is_milestone(start)) static_cast<void>(tour.walk(start, legs));
  });
  const Buffer<Leg> rest_buffer = to_the_end(
      gpu::tabulate<Leg>(device, (edge_count + 31) / 32 * 2, [=] URCHIN_PORTABLE(uint32_t milestone) {
        return tour.walk(milestone / 2 * 64 + milestone % 2, legs);
      }));

  auto fork_buffer = gpu::tabulate<Fork>(device, forest.components.size(), [] URCHIN_PORTABLE(uint32_t slot) {
    return Fork{slot, 0, tour_end};
  });
  const Leg* rest = rest_buffer.data();
  Fork* forks = fork_buffer.data();
  gpu::for_each_index(device, edge_count, [=] URCHIN_PORTABLE(uint32_t index) {
    const auto left_after = [&](uint32_t crossing) {
      const Leg leg = legs[crossing];
      return leg.length + (leg.milestone == tour_end ? 0 : rest[leg.milestone].length);
    };
    const uint32_t along = left_after(2 * index);
    const uint32_t back = left_after(2 * index + 1);
    // The tour goes down an edge before it comes up.
    const Edge edge = tour.edges[index];
    forks[along > back ? edge.to : edge.from] = {along > back ? edge.from : edge.to, std::min(along, back),
                                                 std::max(along, back)};
  });
  return fork_buffer;
}

template <>
Path trace_path<gpu::this_backend>(const Draft& draft, uint32_t slot) {
  const Model& model = *draft.model;
  Device& device = model.device();
  const DraftView view(draft);
  const Fork* forks = model.forks.data();
  const uint32_t* tree_of = model.forest.components.data();
  const Buffer<uint32_t> step_buffer =
      gpu::indices_where(device, model.size(), [=] URCHIN_PORTABLE(uint32_t other) {
        return forks[other].bears(forks[slot]) && forks[other].parent != other &&
               tree_of[other] == tree_of[slot];
      });
  if (step_buffer.empty()) return {};

  const uint32_t* steps = step_buffer.data();
  Buffer<std::uint64_t> weakest_buffer = gpu::filled(device, 1, ~std::uint64_t{0});
  std::uint64_t* weakest = weakest_buffer.data();
  Path path{gpu::tabulate<Stroke>(device, step_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const uint32_t child = steps[index];
    const float strength = 2 + dot(view.normal(child), view.normal(forks[child].parent));
    gpu::lower_to(*weakest, std::uint64_t{cuda::std::bit_cast<uint32_t>(strength)} << 32U | index);
    return view.stroke(child, forks[child].parent);
  })};
  const std::uint64_t found = weakest_buffer.download_at(0);
  path.weakest = step_buffer.download_at(static_cast<uint32_t>(found));
  path.weakest_link = path.links.download_at(static_cast<uint32_t>(found));
  path.weakest_cosine = cuda::std::bit_cast<float>(static_cast<uint32_t>(found >> 32U)) - 2;
  path.beyond_weakest = model.forks.download_at(path.weakest).branch_size();
  return path;
}

}  // namespace urchin::cloud
