// A result's arrays, rearranged for writers and for the window.

#include <thrust/fill.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>

#include "gpu/cloud/stages/log_mean.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct ScatterNormal {
  const Point* points;
  const Plane* planes;
  float* x;
  float* y;
  float* z;

  constexpr void operator()(uint32_t slot) const {
    const uint32_t row = points[slot].row;
    const Vec3 normal = planes[slot].normal + Vec3{0, 0, 0};  // turns -0 into 0
    x[row] = normal.x;
    y[row] = normal.y;
    z[row] = normal.z;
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

struct RowOf {
  const Point* points;
  constexpr uint32_t operator()(uint32_t slot) const { return points[slot].row; }
};

struct CurvatureOf {
  const Plane* planes;
  constexpr float operator()(uint32_t slot) const { return planes[slot].curvature; }
};

template <class T, class Values>
Buffer<T> by_row(Device& device, const Buffer<Point>& points, Values values, std::size_t rows, T absent) {
  Buffer<T> column = gpu::filled(device, rows, absent);
  thrust::scatter(gpu::on(device), values, values + std::ssize(points), gpu::tabulated(RowOf{points.data()}),
                  column.data());
  return column;
}

constexpr std::size_t strided_count(std::size_t count, std::size_t stride) {
  return (count + stride - 1) / stride;
}

}  // namespace

template <>
std::array<Buffer<float>, 3> normals_by_row<gpu::this_backend>(Device& device, const Buffer<Point>& points,
                                                               const Buffer<Plane>& planes,
                                                               std::size_t rows) {
  std::array<Buffer<float>, 3> columns;
  for (Buffer<float>& column : columns) {
    column = Buffer<float>(device, rows);
    if (points.size() < rows) thrust::fill_n(gpu::on(device), column.data(), rows, 0.0F);
  }
  gpu::for_each_index(
      device, points.size(),
      ScatterNormal{points.data(), planes.data(), columns[0].data(), columns[1].data(), columns[2].data()});
  return columns;
}

template <>
Buffer<std::int32_t> components_by_row<gpu::this_backend>(Device& device, const Buffer<Point>& points,
                                                          const Forest& forest, std::size_t rows) {
  static_assert(static_cast<std::int32_t>(no_component) == -1);
  return by_row(device, points, reinterpret_cast<const std::int32_t*>(forest.components.data()), rows, -1);
}

template <>
Buffer<float> curvatures_by_row<gpu::this_backend>(Device& device, const Buffer<Point>& points,
                                                   const Buffer<Plane>& planes, std::size_t rows) {
  return by_row(device, points, gpu::tabulated(CurvatureOf{planes.data()}), rows, 0.0F);
}

template <>
Buffer<float> values_by_row<gpu::this_backend>(Device& device, const Buffer<Point>& points,
                                               const Buffer<float>& values, std::size_t rows) {
  return by_row(device, points, values.data(), rows, 0.0F);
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
