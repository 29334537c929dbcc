#pragma once

#include "core/cloud/graph_writer.hpp"
#include "core/project/project.hpp"

// An item as a file is to have it.

namespace urchin::project {

/// Throws if `output` is the file that one of the project's clouds came from. Only a cloud that is exported
/// `whole` may replace its own, as on the command line; that may be null.
void require_apart_from_sources(const std::filesystem::path& output, const Project& project,
                                const Item* whole);

/// With its edits and its transform, and without its deleted rows. Throws if none is left.
[[nodiscard]] cloud::PointCloud exported_cloud(const Item& item, const Progress& progress, Notes& notes);

/// The same for some of its rows.
[[nodiscard]] cloud::PointCloud exported_rows(Item item, const RowSet& rows, const Progress& progress,
                                              Notes& notes);

/// The same with those of the `links` whose two ends are left, as `GraphWriter` takes them.
[[nodiscard]] cloud::PointCloud exported_graph(const Item& item, std::vector<cloud::RowLink> links,
                                               const Progress& progress, Notes& notes);

}  // namespace urchin::project
