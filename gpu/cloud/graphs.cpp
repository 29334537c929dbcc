#include "gpu/cloud/graphs.hpp"

#include <algorithm>

#include <tbb/parallel_sort.h>

#include "core/error.hpp"

namespace urchin::cloud {
namespace {

/// What a job's result and a model have in common.
struct LinkedPoints {
  std::size_t rows;
  const gpu::Buffer<Point>& points;
  const gpu::Buffer<Duplicate>& duplicates;
};

template <class T>
RawVector<T> host_copy(const gpu::Buffer<T>& buffer, const Progress& progress) {
  RawVector<T> values(buffer.size());
  buffer.download_to(values.data(), progress);
  return values;
}

std::vector<RowLink> neighbour_links(const LinkedPoints& cloud, const Neighbours& neighbours,
                                     const Progress& progress) {
  const RawVector<Point> points = host_copy(cloud.points, progress);
  constexpr std::uint32_t unplaced = 0xFFFFFFFF;
  std::vector<std::uint32_t> slot_of(cloud.rows, unplaced);
  for (std::uint32_t slot = 0; slot < points.size(); ++slot) slot_of[points[slot].row] = slot;
  for (const Duplicate& duplicate : host_copy(cloud.duplicates, progress))
    slot_of[duplicate.row] = duplicate.slot;

  const TiledLayout layout = neighbours.layout;
  if (neighbours.table.size() < layout.size_for(points.size()))
    throw Error("the result was computed in parts, and its neighbours were not kept");
  const RawVector<std::uint32_t> table = host_copy(neighbours.table, progress);
  std::vector<RowLink> links;
  links.reserve(points.size() * layout.k + cloud.duplicates.size());
  for (std::uint32_t row = 0; row < cloud.rows; ++row) {
    if (row % 65536 == 0) progress.advance(row, cloud.rows);
    const std::uint32_t slot = slot_of[row];
    if (slot == unplaced) continue;
    if (points[slot].row != row) {
      links.push_back({row, points[slot].row});
      continue;
    }
    for (std::uint32_t rank = 0; rank < layout.k; ++rank)
      links.push_back({row, points[table[layout.at(slot, rank)]].row});
  }
  return links;
}

std::vector<RowLink> tree_links(const LinkedPoints& cloud, const Forest* forest, const Progress& progress) {
  if (forest == nullptr) throw Error("there is no tree when the orientation is none");
  const RawVector<Point> points = host_copy(cloud.points, progress);
  std::vector<RowLink> links;
  links.reserve(forest->edges.size() + cloud.duplicates.size());
  for (const Edge& edge : host_copy(forest->edges, progress))
    links.push_back({points[edge.from].row, points[edge.to].row});
  for (const Duplicate& duplicate : host_copy(cloud.duplicates, progress))
    links.push_back({duplicate.row, points[duplicate.slot].row});
  tbb::parallel_sort(links.begin(), links.end());
  return links;
}

}  // namespace

std::vector<RowLink> download_graph(const NormalsResult& result, Graph graph, const Progress& progress) {
  const LinkedPoints cloud{result.rows, result.points, result.twins};
  return graph == Graph::neighbours ? neighbour_links(cloud, result.neighbours, progress)
                                    : tree_links(cloud, result.forest ? &*result.forest : nullptr, progress);
}

std::vector<RowLink> download_graph(const Model& model, Graph graph, const Progress& progress) {
  const LinkedPoints cloud{model.rows, model.points, model.duplicates};
  return graph == Graph::neighbours
             ? neighbour_links(cloud, model.neighbourhood(progress)->neighbours, progress)
             : tree_links(cloud, model.has_regions() ? &model.forest : nullptr, progress);
}

}  // namespace urchin::cloud
