#include "gpu/cloud/surface/ball_fit.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct UnitMass {
  const Point* points;
  constexpr Mass operator()(uint32_t slot) const { return {points[slot].position, 1}; }
};

Buffer<Spread> node_spreads(Device& device, ClusterArrays tree) {
  Buffer<Spread> buffer(device, tree.entry_of(0));
  Spread* spreads = buffer.data();
  sum_upward(device, tree, spreads, [=] URCHIN_PORTABLE(uint32_t node, uint32_t child) {
    if (tree.masses[child] == 0) return Spread{};
    const Spread own = tree.is_node(child) ? spreads[child] : Spread{};
    return (Spread::of(tree.balls[child].centre - tree.balls[node].centre) + own) *
           (tree.masses[child] / tree.masses[node]);
  });
  return buffer;
}

}  // namespace

BallIndex::BallIndex(const Buffer<Point>& points)
    : clusters_(*points.device(), points.size(), UnitMass{points.data()}),
      spreads_(node_spreads(*points.device(), clusters_.arrays())) {}

}  // namespace urchin::cloud
