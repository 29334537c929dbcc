#include "gpu/cloud/graphs.hpp"

#include <algorithm>

#include <tbb/parallel_sort.h>

#include "core/error.hpp"

namespace urchin::cloud {
namespace {

template <class T>
RawVector<T> host_copy(const gpu::Buffer<T>& buffer, const Progress& progress) {
  RawVector<T> values(buffer.size());
  buffer.download_to(values.data(), progress);
  return values;
}

std::vector<RowLink> neighbour_links(const NormalsResult& result, const RawVector<Point>& points,
                                     const Progress& progress) {
  constexpr std::uint32_t unplaced = 0xFFFFFFFF;
  std::vector<std::uint32_t> slot_of(result.rows, unplaced);
  for (std::uint32_t slot = 0; slot < points.size(); ++slot) slot_of[points[slot].row] = slot;
  for (const Duplicate& duplicate : host_copy(result.twins, progress))
    slot_of[duplicate.row] = duplicate.slot;

  const TiledLayout layout = result.neighbours.layout;
  if (result.neighbours.table.size() < layout.size_for(points.size()))
    throw Error("the result was computed in parts, and its neighbours were not kept");
  const RawVector<std::uint32_t> table = host_copy(result.neighbours.table, progress);
  std::vector<RowLink> links;
  links.reserve(points.size() * layout.k + result.twins.size());
  for (std::uint32_t row = 0; row < result.rows; ++row) {
    if (row % 65536 == 0) progress.advance(row, result.rows);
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

}  // namespace

std::vector<RowLink> download_graph(const NormalsResult& result, Graph graph, const Progress& progress) {
  const RawVector<Point> points = host_copy(result.points, progress);
  if (graph == Graph::neighbours) return neighbour_links(result, points, progress);
  if (!result.forest) throw Error("there is no tree when the orientation is none");
  std::vector<RowLink> links;
  links.reserve(result.forest->edges.size() + result.twins.size());
  for (const Edge& edge : host_copy(result.forest->edges, progress))
    links.push_back({points[edge.from].row, points[edge.to].row});
  for (const Duplicate& duplicate : host_copy(result.twins, progress))
    links.push_back({duplicate.row, points[duplicate.slot].row});
  tbb::parallel_sort(links.begin(), links.end());
  return links;
}

}  // namespace urchin::cloud
