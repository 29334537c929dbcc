// A tree of boxes over the triangles, in the order of their centres along the curve. The sign comes from the
// angle-weighted normal (Bærentzen and Aanæs, 2005), which is summed over all the triangles that are equally
// near. So it needs no adjacency, and holds for a mesh that is not welded.

#include "gpu/measure/surface_distance.hpp"

#include <numbers>

#include "gpu/measure/precise_points.hpp"

namespace urchin::measure {
namespace {

using gpu::Buffer;
using std::uint32_t;

constexpr double far_away = std::numeric_limits<double>::infinity();

using Facet = std::array<Vec3d, 3>;
using FacetTree = cloud::ImplicitTree<2>;

using cloud::Node;

/// More than rounding to floats can move a position.
URCHIN_PORTABLE float rounding_of(Vec3 position) {
  return 0x1p-22F * (std::abs(position.x) + std::abs(position.y) + std::abs(position.z));
}

/// Boxes are in floats, which is faster, and are widened to hold the doubles.
struct BoundFacets {
  FacetTree tree;
  const Facet* facets;
  const Node* nodes;

  URCHIN_PORTABLE Node operator()(uint32_t node, uint32_t child) const {
    if (!tree.is_leaf(node)) return nodes[child];
    Box box;
    for (const Vec3d corner : facets[tree.point_of(child)]) {
      const Vec3 margin = Vec3{1, 1, 1} * rounding_of(corner.rounded());
      box = box | Box{corner.rounded() - margin, corner.rounded() + margin};
    }
    return {box};
  }
};

/// To within 10^-4, and by arithmetic alone, which rounds alike everywhere (Abramowitz and Stegun, 4.4.45).
URCHIN_PORTABLE double angle_between(Vec3d a, Vec3d b) {
  const double cosine = dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
  const double size = std::min(std::abs(cosine), 1.0);
  const double acute =
      std::sqrt(1 - size) * (1.5707288 + size * (-0.2121144 + size * (0.074261 - size * 0.0187293)));
  return cosine < 0 ? std::numbers::pi - acute : acute;
}

/// The place on a triangle's border that is nearest to the origin.
struct BorderPlace {
  double square = far_away;
  Vec3d to_next{};  ///< If it is a corner, the two sides from there.
  Vec3d to_previous{};

  constexpr void try_side(Vec3d from, Vec3d to, Vec3d opposite) {
    const Vec3d side = to - from;
    const double along = -dot(from, side);
    const bool is_past = along > 0 && along >= dot(side, side);
    const bool is_corner = along <= 0 || is_past;
    const Vec3d corner = is_past ? to : from;
    const Vec3d place = is_corner ? corner : from + side * (along / dot(side, side));
    if (dot(place, place) >= square) return;
    *this = {dot(place, place)};
    if (!is_corner) return;
    to_next = (is_past ? from : to) - corner;
    to_previous = opposite - corner;
  }
};

class FacetSearcher {
 public:
  constexpr FacetSearcher(FacetTree tree, const Facet* facets, Vec3d query)
      : tree_(tree), facets_(facets), query_(query), rough_query_(query.rounded()) {}

  [[nodiscard]] constexpr bool wants(const Node& node) const {
    return cloud::squared_distance_to(node.box, rough_query_) < rough_limit_;
  }
  [[nodiscard]] constexpr gpu::Descent choose(const Node& left, const Node& right) const {
    const float to_left = cloud::squared_distance_to(left.box, rough_query_);
    const float to_right = cloud::squared_distance_to(right.box, rough_query_);
    return {to_left < rough_limit_, to_right < rough_limit_, to_right < to_left};
  }
  URCHIN_PORTABLE void scan(uint32_t leaf) {
    const cloud::IndexRange own = tree_.points_in(leaf);
    for (uint32_t index = own.first; index < own.end; ++index) {
      const Facet& facet = facets_[index];
      take(facet[0] - query_, facet[1] - query_, facet[2] - query_);
    }
  }

  [[nodiscard]] URCHIN_PORTABLE double signed_distance() const {
    return side_ < 0 ? 0 - std::sqrt(least_) : std::sqrt(least_);
  }

 private:
  /// Squared distances within this factor count as equal.
  static constexpr double tie = 1 + 1e-9;

  /// The corners are offsets from the query.
  URCHIN_PORTABLE void take(Vec3d a, Vec3d b, Vec3d c) {
    const Vec3d normal = cross(b - a, c - a);
    const double size = dot(normal, normal);
    const double height = -dot(a, normal);
    // The normal of a triangle that is only a line is all rounding.
    const bool has_area = size > 1e-22 * dot(b - a, b - a) * dot(c - a, c - a);
    if (has_area && height * height >= limit_ * size) return;
    BorderPlace place;
    double angle = std::numbers::pi;
    // The nearest place is on a side that the query is beyond, if there is one.
    std::array corners{a, b, c};
    for (int side = 0; side < 3; ++side) {
      const auto [from, to, opposite] = corners;
      if (!has_area || dot(cross(from, to - from), normal) <= 0) place.try_side(from, to, opposite);
      corners = {to, opposite, from};
    }
    if (place.square == far_away) place.square = height * height / size;
    if (place.square >= limit_) return;
    if (place.square * tie < least_) side_ = 0;
    least_ = std::min(least_, place.square);
    limit_ = least_ * tie;
    const float reach = std::sqrt(static_cast<float>(limit_)) * 1.00001F + rounding_of(rough_query_);
    rough_limit_ = reach * reach;
    if (!has_area) return;
    if (place.to_next != Vec3d{}) angle = angle_between(place.to_next, place.to_previous);
    side_ += angle * height / std::sqrt(size);
  }

  FacetTree tree_;
  const Facet* facets_;
  Vec3d query_;
  Vec3 rough_query_;
  float rough_limit_ = infinity;
  double least_ = far_away;
  double limit_ = far_away;
  double side_ = 0;
};

struct MeasureQuery {
  FacetTree tree;
  const Node* bounds;
  const Facet* facets;
  const cloud::Point* order;
  const Vec3d* queries;
  double* distances;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    const uint32_t row = order[index].row;
    FacetSearcher searcher(tree, facets, queries[row]);
    gpu::walk_from_root(bounds, tree.first_leaf, searcher);
    distances[row] = searcher.signed_distance();
  }
};

Buffer<Facet> facets_along_curve(const Buffer<Vec3d>& vertex_buffer, const Buffer<Corners>& triangle_buffer,
                                 const Progress& progress) {
  gpu::Device& device = *vertex_buffer.device();
  const Vec3d* vertices = vertex_buffer.data();
  const Corners* triangles = triangle_buffer.data();
  const auto centres =
      gpu::tabulate<Vec3d>(device, triangle_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
        const Corners own = triangles[index];
        return (vertices[own[0]] + vertices[own[1]] + vertices[own[2]]) * (1.0 / 3);
      });
  const Buffer<cloud::Point> ordered = along_curve(centres, progress);
  const cloud::Point* order = ordered.data();
  return gpu::tabulate<Facet>(device, ordered.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Corners own = triangles[order[index].row];
    return Facet{vertices[own[0]], vertices[own[1]], vertices[own[2]]};
  });
}

}  // namespace

template <>
Buffer<double> distances_to_surface<gpu::this_backend>(const Buffer<Vec3d>& vertices,
                                                       const Buffer<Corners>& triangles,
                                                       const Buffer<Vec3d>& queries,
                                                       const Progress& progress) {
  gpu::Device& device = *queries.device();
  const Buffer<Facet> facets = facets_along_curve(vertices, triangles, progress);
  const Buffer<cloud::Point> order = along_curve(queries, progress);
  Buffer<double> distances = gpu::filled(device, queries.size(), +no_value);
  if (facets.empty()) return distances;
  const FacetTree tree = FacetTree::over(facets.size());
  Buffer<Node> bounds(device, tree.entry_of(0));
  cloud::sum_upward(device, tree, bounds.data(), BoundFacets{tree, facets.data(), bounds.data()});
  gpu::for_each_in_batches(
      device, order.size(), 32, progress, gpu::Report::progress,
      MeasureQuery{tree, bounds.data(), facets.data(), order.data(), queries.data(), distances.data()});
  return distances;
}

}  // namespace urchin::measure
