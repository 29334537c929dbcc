#pragma once

#include "core/cloud/graph_writer.hpp"
#include "core/project/item.hpp"

// An item as a file is to have it.

namespace urchin::project {

/// With its edits and its transform, and without its deleted rows. Throws if none is left.
[[nodiscard]] cloud::PointCloud exported_cloud(const Item& item, const Progress& progress, Notes& notes);

/// The same for some of its rows.
[[nodiscard]] cloud::PointCloud exported_rows(Item item, const RowSet& rows, const Progress& progress,
                                              Notes& notes);

/// The same with those of the `links` whose two ends are left, as `GraphWriter` takes them.
[[nodiscard]] cloud::PointCloud exported_graph(const Item& item, std::vector<cloud::RowLink> links,
                                               const Progress& progress, Notes& notes);

}  // namespace urchin::project
