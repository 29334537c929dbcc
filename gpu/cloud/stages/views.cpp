// A result's arrays, rearranged for writers and for the window.

#include <thrust/reduce.h>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct NormalAlong {
  const Plane* planes;
  std::size_t axis;

  constexpr float operator()(uint32_t slot) const {
    const Vec3 normal = planes[slot].normal + Vec3{0, 0, 0};  // turns -0 into 0
    return std::array{normal.x, normal.y, normal.z}[axis];
  }
};

struct CopyLinks {
  const uint32_t* neighbours;
  TiledLayout layout;
  std::size_t stride;
  Edge* links;

  constexpr void operator()(uint32_t index) const {
    const auto slot = static_cast<uint32_t>(index * stride);
    for (uint32_t rank = 0; rank < layout.k; ++rank) {
      links[std::size_t{index} * layout.k + rank] = {slot, neighbours[layout.at(slot, rank)]};
    }
  }
};

struct CopyEdge {
  const Edge* source;
  std::size_t stride;
  Edge* target;

  constexpr void operator()(uint32_t index) const { target[index] = source[index * stride]; }
};

struct LogOf {
  const float* values;
  URCHIN_PORTABLE LogMean operator()(uint32_t index) const { return LogMean::of(values[index]); }
};

struct CurvatureOf {
  const Plane* planes;
  constexpr float operator()(uint32_t slot) const { return planes[slot].curvature; }
};

template <class T, class Values>
Buffer<T> by_row(Device& device, const Rows& rows, Values values, T absent) {
  Buffer<T> buffer = gpu::filled(device, rows.count, absent);
  T* column = buffer.data();
  const Point* points = rows.points->data();
  const Twin* twins = rows.twins->data();
  gpu::for_each_index(device, rows.points->size(),
                      [=] URCHIN_PORTABLE(uint32_t slot) { column[points[slot].row] = values[slot]; });
  gpu::for_each_index(device, rows.twins->size(), [=] URCHIN_PORTABLE(uint32_t index) {
    column[twins[index].row] = values[twins[index].slot];
  });
  return buffer;
}

constexpr std::size_t strided_count(std::size_t count, std::size_t stride) {
  return (count + stride - 1) / stride;
}

}  // namespace

template <>
std::array<Buffer<float>, 3> normals_by_row<gpu::this_backend>(Device& device, const Rows& rows,
                                                               const Buffer<Plane>& planes) {
  std::array<Buffer<float>, 3> columns;
  for (std::size_t axis = 0; axis < 3; ++axis)
    columns[axis] = by_row(device, rows, gpu::tabulated(NormalAlong{planes.data(), axis}), 0.0F);
  return columns;
}

template <>
Buffer<std::int32_t> components_by_row<gpu::this_backend>(Device& device, const Rows& rows,
                                                          const Forest& forest) {
  static_assert(static_cast<std::int32_t>(no_component) == -1);
  return by_row(device, rows, reinterpret_cast<const std::int32_t*>(forest.components.data()), -1);
}

template <>
Buffer<float> curvatures_by_row<gpu::this_backend>(Device& device, const Rows& rows,
                                                   const Buffer<Plane>& planes) {
  return by_row(device, rows, gpu::tabulated(CurvatureOf{planes.data()}), 0.0F);
}

template <>
Buffer<float> values_by_row<gpu::this_backend>(Device& device, const Rows& rows,
                                               const Buffer<float>& values) {
  return by_row(device, rows, values.data(), 0.0F);
}

template <>
Buffer<Edge> strided_links<gpu::this_backend>(Device& device, const Neighbours& neighbours,
                                              std::size_t stride) {
  const std::size_t sources = strided_count(neighbours.squared_reach.size(), stride);
  Buffer<Edge> links(device, sources * neighbours.layout.k);
  gpu::for_each_index(device, sources,
                      CopyLinks{neighbours.table.data(), neighbours.layout, stride, links.data()});
  return links;
}

template <>
Buffer<Edge> strided_edges<gpu::this_backend>(Device& device, const Buffer<Edge>& edges, std::size_t stride) {
  Buffer<Edge> kept(device, strided_count(edges.size(), stride));
  gpu::for_each_index(device, kept.size(), CopyEdge{edges.data(), stride, kept.data()});
  return kept;
}

template <>
float geometric_mean<gpu::this_backend>(Device& device, const Buffer<float>& values) {
  const auto logs = gpu::tabulated(LogOf{values.data()});
  return thrust::reduce(gpu::on(device), logs, logs + std::ssize(values), LogMean{}, cuda::std::plus<>())
      .value();
}

}  // namespace urchin::cloud
