#include "gpu/cloud/parts/excerpt.hpp"

#include <algorithm>
#include <atomic>

#include <tbb/parallel_for.h>

#include "gpu/cloud/winding/field_sums.hpp"

namespace urchin::cloud {
namespace {

constexpr std::uint32_t page_size = ClusterArrays::page_size;

/// Errs on the side of opening, by more than rounding could. `squared_gap` is between the centres, and
/// the ball's radius lies between the two that are given.
bool may_open(Walk walk, const Ball& node, float squared_gap, float least_radius, float most_radius) {
  constexpr float slack = 1.001F;
  if (walk == Walk::field) {
    const float near = slack * field_opening * node.radius;
    return squared_gap + least_radius * least_radius <= near * near;
  }
  const float reach = slack * (most_radius + node.radius);
  return most_radius > 0 && squared_gap <= reach * reach &&
         slack * node.radius >= BallArrays::detail * least_radius;
}

/// Marks the pages that the walks for a few neighbouring balls read, other than below `near`.
class PageMarker {
 public:
  PageMarker(const ClusterArrays& tree, Slots near, Walk walk, std::span<const Ball> balls,
             std::span<std::uint8_t> marks)
      : tree_(tree), near_(near), walk_(walk), balls_(balls), marks_(marks) {
    for (const Ball& ball : balls) {
      centres_ = centres_ | Box::around(ball.centre);
      least_radius_ = std::min(least_radius_, ball.radius);
      most_radius_ = std::max(most_radius_, ball.radius);
    }
  }

  /// `node` is over the `width` points from `first`.
  // NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree
  void visit(std::uint32_t node, std::size_t first, std::size_t width) const {
    if ((first >= near_.first && first + width <= near_.end()) || !is_opened(tree_.balls[node])) return;
    const IndexRange children = tree_.children(node);
    if (children.first == children.end) return;
    mark(children.first);
    mark(children.end - 1);
    if (node >= tree_.first_leaf) return;
    visit(2 * node, first, width / 2);
    visit(2 * node + 1, first + width / 2, width / 2);
  }

 private:
  [[nodiscard]] bool is_opened(const Ball& node) const {
    if (node.radius < 0) return false;
    const auto nearest = [&](float Vec3::* axis) {
      return std::clamp(node.centre.*axis, centres_.low.*axis, centres_.high.*axis);
    };
    const float least_gap =
        squared_distance({nearest(&Vec3::x), nearest(&Vec3::y), nearest(&Vec3::z)}, node.centre);
    return may_open(walk_, node, least_gap, least_radius_, most_radius_) &&
           std::ranges::any_of(balls_, [&](const Ball& ball) {
             return may_open(walk_, node, squared_distance(ball.centre, node.centre), ball.radius,
                             ball.radius);
           });
  }

  void mark(std::uint32_t entry) const {
    const std::atomic_ref page(marks_[entry / page_size]);
    if (page.load(std::memory_order_relaxed) == 0) page.store(1, std::memory_order_relaxed);
  }

  const ClusterArrays& tree_;
  Slots near_;
  Walk walk_;
  std::span<const Ball> balls_;
  std::span<std::uint8_t> marks_;
  Box centres_;
  float least_radius_ = infinity;
  float most_radius_ = 0;
};

/// The points of `near`, and every node above them.
void mark_near(const ClusterArrays& tree, Slots near, std::span<std::uint8_t> marks) {
  marks.front() = 1;
  if (near.count == 0) return;
  const auto mark = [&](std::uint32_t first, std::uint32_t last) {
    std::ranges::fill(marks.subspan(first / page_size, last / page_size - first / page_size + 1), 1);
  };
  mark(tree.entry_of(near.first), tree.entry_of(near.end() - 1));
  std::uint32_t last = tree.first_leaf + (near.end() - 1) / ClusterArrays::points_per_leaf;
  for (std::uint32_t first = tree.first_leaf + near.first / ClusterArrays::points_per_leaf; first > 0;
       first /= 2, last /= 2)
    mark(first, last);
}

}  // namespace

Excerpt::Excerpt(const ClusterArrays& tree, Slots near, Walk walk, std::span<const Ball> balls)
    : pages_(tree.entries() / page_size + 1) {
  std::vector<std::uint8_t> marks(pages_);
  mark_near(tree, near, marks);
  tbb::parallel_for(std::size_t{0}, (balls.size() + leaf_size - 1) / leaf_size, [&](std::size_t leaf) {
    const std::span<const Ball> rest = balls.subspan(leaf * leaf_size);
    PageMarker(tree, near, walk, rest.first(std::min<std::size_t>(rest.size(), leaf_size)), marks)
        .visit(1, 0, std::size_t{tree.first_leaf} * ClusterArrays::points_per_leaf);
  });
  for (std::uint32_t page = 0; page < pages_; ++page) {
    if (marks[page] != 0) add_run(runs_, {page * page_size, page_size});
  }
}

Buffer<std::uint32_t> Excerpt::page_table(Device& device) const {
  std::vector<std::uint32_t> starts(pages_);
  std::uint32_t place = 0;
  for (const Slots& run : runs_) {
    for (std::uint32_t entry = run.first; entry < run.end(); entry += page_size, place += page_size)
      starts[entry / page_size] = place;
  }
  return Buffer<std::uint32_t>::upload(device, starts);
}

}  // namespace urchin::cloud
