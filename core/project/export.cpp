#include "core/project/export.hpp"

#include "core/cloud/subset.hpp"
#include "core/error.hpp"
#include "core/project/contents.hpp"
#include "core/text.hpp"

namespace urchin::project {

void require_apart_from_sources(const std::filesystem::path& output, const Project& project,
                                const Item* whole) {
  for (const auto& item : project.items) {
    const bool is_own = whole != nullptr && item->source.path == whole->source.path;
    if (!item->source.is_sample && !is_own && same_file(output, item->source.path))
      throw FileError(output, "the output would replace an input");
  }
}

cloud::PointCloud exported_cloud(const Item& item, const Progress& progress, Notes& notes) {
  return without_deleted(placed_cloud(item, progress), item, notes);
}

cloud::PointCloud exported_rows(Item item, const RowSet& rows, const Progress& progress, Notes& notes) {
  if ((rows - item.deleted).empty()) throw Error("no point is selected");
  item.deleted = item.deleted | rows.complement(item.rows());
  return exported_cloud(item, progress, notes);
}

cloud::PointCloud exported_graph(const Item& item, std::vector<cloud::RowLink> links,
                                 const Progress& progress, Notes& notes) {
  if (!item.deleted.empty()) {
    const std::vector<std::uint32_t> numbers =
        cloud::new_row_numbers(item.rows(), item.deleted.complement(item.rows()).rows());
    for (cloud::RowLink& link : links) link = {numbers[link.from], numbers[link.to]};
    std::erase_if(links, [](cloud::RowLink link) {
      return link.from == cloud::dropped_row || link.to == cloud::dropped_row;
    });
  }
  cloud::PointCloud points = placed_cloud(item, progress);
  points.attachments.clear();
  return cloud::with_links(without_deleted(std::move(points), item, notes), links, progress);
}

}  // namespace urchin::project
