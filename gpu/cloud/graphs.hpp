#pragma once

#include <cstdint>

#include "core/cloud/graph_writer.hpp"
#include "gpu/cloud/model.hpp"

namespace urchin::cloud {

enum class Graph : std::uint8_t { neighbours, tree };

/// A graph's links, in order of their first rows; a point's neighbours come nearest first. A row that
/// repeats another's position and has no slot gets one link, to that row. Throws if there is no tree.
[[nodiscard]] std::vector<RowLink> download_graph(const NormalsResult& result, Graph graph,
                                                  const Progress& progress);

[[nodiscard]] std::vector<RowLink> download_graph(const Model& model, Graph graph, const Progress& progress);

}  // namespace urchin::cloud
