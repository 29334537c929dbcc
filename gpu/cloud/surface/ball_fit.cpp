#include "gpu/cloud/surface/ball_fit.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct UnitMass {
  const Point* points;
  constexpr Mass operator()(uint32_t slot) const { return {points[slot].position, 1}; }
};

Buffer<Spread> node_spreads(Device& device, ClusterView tree) {
  Buffer<Spread> buffer(device, tree.entry_of(0));
  Spread* spreads = buffer.data();
  join_upward(device, tree, [=] URCHIN_PORTABLE(uint32_t node) {
    const Children children = tree.children(node);
    Spread sum{};
    for (uint32_t child = children.first; child < children.end; ++child) {
      if (tree.masses[child] == 0) continue;
      const Spread own = tree.is_node(child) ? spreads[child] : Spread{};
      sum = sum + (Spread::of(tree.balls[child].centre - tree.balls[node].centre) + own) *
                      (tree.masses[child] / tree.masses[node]);
    }
    spreads[node] = sum;
  });
  return buffer;
}

}  // namespace

BallIndex::BallIndex(const Buffer<Point>& points)
    : tree_(*points.device(), points.size(), UnitMass{points.data()}),
      spreads_(node_spreads(*points.device(), tree_.view())) {}

}  // namespace urchin::cloud
