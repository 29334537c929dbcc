#include "gpu/nearest/kd_tree.hpp"

#include "gpu/nearest/walks.hpp"

namespace urchin::nearest {
namespace {

using gpu::Buffer;
using gpu::Device;
using std::uint32_t;

template <class Real, uint32_t width>
struct PlacePoint {
  const Real* rows;
  uint32_t dimensions;
  const uint32_t* order;

  constexpr KdPoint<Real, width> operator()(uint32_t index) const {
    return {padded<Real, width>(rows, dimensions, order[index]), order[index]};
  }
};

/// For the nodes of one level, after those below.
template <class Real, uint32_t width>
struct BoundNode {
  using Node = KdNode<Real, width>;

  const KdPoint<Real, width>* points;
  Shape shape;
  uint32_t level;
  Node* nodes;

  [[nodiscard]] constexpr Node around(uint32_t point) const {
    return {points[point].position, points[point].position, points[point].row};
  }

  constexpr void operator()(uint32_t index) const {
    const std::size_t own = (std::size_t{1} << level) + index;
    const uint32_t first = shape.start(level, index);
    Node node = level == shape.depth ? around(first) : nodes[2 * own];
    if (level < shape.depth) {
      node.take_in(nodes[2 * own + 1]);
    } else {
      for (uint32_t point = first + 1; point < shape.start(level, index + 1); ++point)
        node.take_in(around(point));
    }
    nodes[own] = node;
  }
};

/// The leaf on whose side of every cut a query lies.
template <class Real>
struct HomeOf {
  const Real* queries;
  uint32_t dimensions;
  const Cut<Real>* cuts;
  uint32_t first_leaf;

  constexpr uint32_t operator()(uint32_t query) const {
    const Real* position = queries + std::size_t{query} * dimensions;
    uint32_t node = 1;
    while (node < first_leaf) node = 2 * node + (position[cuts[node].axis] > cuts[node].value ? 1 : 0);
    return node - first_leaf;
  }
};

template <class Real, uint32_t width>
class PaddedTree final : public KdTree<Real> {
 public:
  PaddedTree(const Buffer<Real>& rows, uint32_t dimensions, const Progress& progress)
      : dimensions_(dimensions),
        shape_{static_cast<uint32_t>(rows.size() / dimensions)},
        cuts_(*rows.device(), shape_.first_leaf()) {
    Device& device = *rows.device();
    const Buffer<uint32_t> order = order_by_halving(rows, dimensions, shape_, cuts_, progress);
    points_ = gpu::tabulate<KdPoint<Real, width>>(
        device, shape_.count, PlacePoint<Real, width>{rows.data(), dimensions, order.data()});
    nodes_ = {device, std::size_t{2} * shape_.first_leaf()};
    for (uint32_t level = shape_.depth + 1; level-- > 0;) {
      gpu::for_each_index(device, std::size_t{1} << level,
                          BoundNode<Real, width>{points_.data(), shape_, level, nodes_.data()});
    }
  }

  /// Queries go in the order of their homes, so that threads that run together read the same nodes.
  [[nodiscard]] Found<Real> search(const Buffer<Real>& queries, uint32_t k,
                                   const Progress& progress) const override {
    Device& device = *points_.device();
    const std::size_t count = queries.size() / dimensions_;
    auto homes = gpu::tabulate<uint32_t>(
        device, count, HomeOf<Real>{queries.data(), dimensions_, cuts_.data(), shape_.first_leaf()});
    auto order = gpu::tabulate<uint32_t>(device, count, cuda::std::identity());
    thrust::stable_sort_by_key(gpu::on(device), homes.data(), homes.end(), order.data());

    Found<Real> found{{device, count * k}, {device, count * k}};
    Buffer<Real> listed_distances(device, Shortlist<Real>::entries(count, k));
    Buffer<uint32_t> listed_rows(device, listed_distances.size());
    Buffer<uint32_t> pending(device, count);
    const WalkArrays<Real, width> walks{.tree = {points_.data(), nodes_.data(), shape_},
                                        .queries = queries.data(),
                                        .dimensions = dimensions_,
                                        .order = order.data(),
                                        .k = k,
                                        .next_nodes = homes.data(),
                                        .pending = pending.data(),
                                        .listed_distances = listed_distances.data(),
                                        .listed_rows = listed_rows.data(),
                                        .squared_distances = found.squared_distances.data(),
                                        .rows = found.rows.data()};
    found.most_leaves_scanned = Turns<Real, width>(device, walks, count, progress).run();
    return found;
  }

 private:
  uint32_t dimensions_;
  Shape shape_;
  Buffer<Cut<Real>> cuts_;
  Buffer<KdPoint<Real, width>> points_;
  Buffer<KdNode<Real, width>> nodes_;
};

template <class Real>
std::unique_ptr<KdTree<Real>> padded_tree(const Buffer<Real>& points, uint32_t dimensions,
                                          const Progress& progress) {
  const uint32_t width = padded_width(dimensions);
  if (width == 3) return std::make_unique<PaddedTree<Real, 3>>(points, dimensions, progress);
  if (width == 8) return std::make_unique<PaddedTree<Real, 8>>(points, dimensions, progress);
  return std::make_unique<PaddedTree<Real, 16>>(points, dimensions, progress);
}

}  // namespace

template <>
std::unique_ptr<KdTree<float>> build_kd_tree_on<gpu::this_backend, float>(const Buffer<float>& points,
                                                                          uint32_t dimensions,
                                                                          const Progress& progress) {
  return padded_tree(points, dimensions, progress);
}

template <>
std::unique_ptr<KdTree<double>> build_kd_tree_on<gpu::this_backend, double>(const Buffer<double>& points,
                                                                            uint32_t dimensions,
                                                                            const Progress& progress) {
  return padded_tree(points, dimensions, progress);
}

}  // namespace urchin::nearest
