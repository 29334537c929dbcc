#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/progress.hpp"
#include "gpu/cloud/search/implicit_tree.hpp"
#include "gpu/cloud/types.hpp"

// The stages of the normals job. Each is defined for both back ends by one portable source.

namespace urchin::cloud {

using gpu::Backend;
using gpu::Buffer;
using gpu::Device;

inline constexpr std::uint32_t leaf_size = 32;
inline constexpr std::uint32_t no_row = 0xFFFFFFFF;

/// Runs `work` as a stage, and waits for the device so that its time is true.
template <class Work>
void run_stage(Device& device, Progress& progress, std::string_view name, const Work& work) {
  progress.stage(name, [&] {
    work();
    device.synchronize();
  });
}

/// An ancestor's slot, above one bit that says whether to flip a normal to agree with that ancestor's.
using Link = std::uint32_t;

constexpr Link link_to(std::uint32_t slot) { return slot << 1U; }
constexpr std::uint32_t target_of(Link link) { return link >> 1U; }
constexpr bool flips(Link link) { return (link & 1U) != 0; }
constexpr Link chained(Link first, Link second) { return second ^ (first & 1U); }

/// The bounds of the points below a node of a SpatialTree.
struct alignas(32) Node {
  Box box;
  /// The lowest row inside. Among many points at one distance, this is what prunes the search.
  std::uint32_t first_row = no_row;
  std::uint32_t padding = 0;  ///< Named, so that wide loads read nothing unwritten.

  /// The bounds of both.
  constexpr Node operator+(const Node& other) const {
    return {box | other.box, std::min(first_row, other.first_row)};
  }
};

/// What kernels read of a SpatialTree.
struct BoxArrays : ImplicitTree<leaf_size> {
  const Point* points;
  const Node* nodes;
};

/// Points in curve order, and a bounding box for each node of the implicit tree over them.
struct SpatialTree {
  Buffer<Point> points;
  Buffer<Node> nodes;
  std::size_t rows = 0;  ///< In the input, where some may have had no position.

  [[nodiscard]] BoxArrays arrays() const {
    return {BoxArrays::over(points.size()), points.data(), nodes.data()};
  }
};

enum class Search : std::uint8_t {
  portable,  ///< A thread walks the tree for each point.
  tuned      ///< The fastest way on the back end, with the same result.
};

/// The finite positions along a Hilbert curve, coincident ones by row.
template <Backend B>
Buffer<Point> order_along_curve(Device& device, const Buffer<Vec3>& positions, const Progress& progress);

/// Leaves one of each run of coincident points, and those of `kept_rows`.
template <Backend B>
Buffer<Duplicate> remove_duplicates(Device& device, Buffer<Point>& points,
                                    std::vector<std::uint32_t> kept_rows);

template <Backend B>
std::size_t count_defined_duplicates(Device& device, const Buffer<Duplicate>& duplicates,
                                     const Buffer<Plane>& planes);

/// Over points in curve order, from an input of so many `rows`.
template <Backend B>
SpatialTree build_tree(Device& device, Buffer<Point> ordered, std::size_t rows);

template <Backend B>
Neighbours find_neighbours(Device& device, const SpatialTree& tree, std::uint32_t k, Search search,
                           const Progress& progress);

/// Planes by principal components, with normals of arbitrary sign.
template <Backend B>
Buffer<Plane> fit_planes(Device& device, const Buffer<Point>& points, const Neighbours& neighbours,
                         const Progress& progress);

template <Backend B>
std::size_t count_defined(Device& device, const Buffer<Plane>& planes);

/// Finds the forest, and flips normals until the two ends of each of its edges agree.
template <Backend B>
Forest span_and_align(const Buffer<Point>& points, const Neighbours& neighbours, Buffer<Plane>& planes,
                      const Progress& progress);

/// Flips whole components so that they face outward. `areas` need only be in proportion.
template <Backend B>
void turn_outward(Device& device, const Buffer<Point>& points, const Buffer<float>& areas,
                  const Grouping& groups, Buffer<Plane>& planes, const Progress& progress);

/// Which slot each row of the input takes its values from.
struct Rows {
  const Buffer<Point>* points;
  const Buffer<Duplicate>* duplicates;
  std::size_t count;
};

// Fields by row. Where there is no plane, the component is -1 and all else 0.

template <Backend B>
std::array<Buffer<float>, 3> normals_by_row(Device& device, const Rows& rows, const Buffer<Plane>& planes);
template <Backend B>
Buffer<std::int32_t> components_by_row(Device& device, const Rows& rows, const Forest& forest);
template <Backend B>
Buffer<float> curvatures_by_row(Device& device, const Rows& rows, const Buffer<Plane>& planes);
template <Backend B>
Buffer<float> values_by_row(Device& device, const Rows& rows, const Buffer<float>& values);

/// Of the positive values, to within 6%; zero when there are none.
template <Backend B>
float geometric_mean(Device& device, const Buffer<float>& values);

}  // namespace urchin::cloud
