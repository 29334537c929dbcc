#include "core/project/contents.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "core/cloud/subset.hpp"
#include "core/error.hpp"

namespace urchin::project {
namespace {

void flip_normals(cloud::PointCloud& cloud, const RowSet& flipped) {
  if (flipped.empty()) return;
  const std::vector<std::uint32_t> rows = flipped.rows();
  for (const std::string_view name : cloud::normal_names) {
    const Field* const normal = cloud.points.find(name);
    if (normal == nullptr || normal->list) continue;
    Field field = is_real(normal->type) ? *normal : normal->converted(ScalarType::float64);
    tbb::parallel_for(std::size_t{0}, rows.size(),
                      [&](std::size_t index) { field.set(rows[index], 0 - field.at(rows[index])); });
    cloud.points.replace(normal, std::move(field));
  }
}

bool has_edited_confidence(const Item& item, const Column& column) {
  return item.normals && item.normals->confidence && item.normals->confidence->serial() == column.serial() &&
         (!item.chosen.empty() || item.seen_from != cloud::SeenFrom::unknown);
}

}  // namespace

cloud::PointCloud fields_named(const Item& item, std::span<const std::string_view> names,
                               const Progress& progress) {
  cloud::PointCloud cloud = item.header;
  for (const std::string_view name : names) {
    if (const Column* const column = item.find(name)) cloud.points.fields.push_back(column->field(progress));
  }
  return cloud;
}

cloud::PointCloud placed_points(const Item& item) {
  cloud::PointCloud cloud = fields_named(item, placing_names);
  move_points(cloud, item.transform);
  return cloud;
}

cloud::PointCloud placed_normals(const Item& item, Flips flips, const Progress& progress) {
  cloud::PointCloud cloud = fields_named(item, cloud::normal_names, progress);
  turn_normals(cloud, item.normals_transform);
  if (flips == Flips::apply) flip_normals(cloud, item.flipped);
  return cloud;
}

Vec3 normal_at(const Item& item, std::size_t row) {
  cloud::PointCloud one{.points = {.name = {}, .rows = 1}};
  for (const std::string_view name : cloud::normal_names) {
    const Column* const column = item.find(name);
    if (column == nullptr || column->values().list) return {0, 0, 0};
    Field field{.name = std::string(name), .type = ScalarType::float64};
    field.push_back(column->values().at(row));
    one.points.add(std::move(field));
  }
  turn_normals(one, item.normals_transform);
  const auto& axes = one.points.fields;
  const bool is_flipped = has_row(item.flipped.bits(item.rows()).data(), row);
  return unit_vector({axes[0]->at(0), axes[1]->at(0), axes[2]->at(0)}) * (is_flipped ? -1.0F : 1.0F);
}

cloud::PointCloud placed_surface(const Item& item, const Progress& progress) {
  cloud::PointCloud cloud = placed_points(item);
  std::ranges::copy(placed_normals(item, Flips::apply, progress).points.fields,
                    std::back_inserter(cloud.points.fields));
  return cloud;
}

cloud::PointCloud placed_cloud(const Item& item, const Progress& progress) {
  cloud::PointCloud cloud = item.header;
  for (const Column& column : item.columns) {
    if (has_edited_confidence(item, column)) {
      Field confidence = edited_confidence(item, progress);
      confidence.name = column.name();
      cloud.points.add(std::move(confidence));
    } else {
      cloud.points.fields.push_back(column.field(progress));
    }
  }
  move_points(cloud, item.transform);
  turn_normals(cloud, item.normals_transform);
  flip_normals(cloud, item.flipped);
  return cloud;
}

cloud::PointCloud without_deleted(cloud::PointCloud cloud, const Item& item, Notes& notes) {
  if (item.deleted.empty()) return cloud;
  if (item.kept_rows() == 0) throw Error("every point has been deleted");
  return cloud::subset_of(std::move(cloud), item.deleted.complement(item.rows()).rows(), notes);
}

Field edited_confidence(const Item& item, const Progress& progress) {
  if (!item.normals || !item.normals->confidence)
    throw Error("there is no confidence until normals are oriented");
  const bool answered = item.seen_from != cloud::SeenFrom::unknown;
  const Column& stored = answered
                             ? item.normals->answers.at(item.seen_from == cloud::SeenFrom::inside ? 0 : 1)
                             : *item.normals->confidence;
  const Field& computed = stored.values(progress);
  const cloud::PointCloud normals =
      item.chosen.empty() ? cloud::PointCloud() : fields_named(item, cloud::normal_names, progress);
  const RowBits chosen = item.chosen.bits(item.rows());
  Field field = Field::unwritten(item.normals->confidence->name(), ScalarType::float32, item.rows());
  tbb::parallel_for(std::size_t{0}, item.rows(), [&](std::size_t row) {
    const bool is_sure =
        has_row(chosen.data(), row) &&
        std::ranges::any_of(normals.points.fields, [row](const auto& axis) { return axis->at(row) != 0; });
    field.set(row, is_sure ? 1 : std::abs(computed.at(row)));
  });
  return field;
}

Item with_all_extras(Item item, Notes& notes) {
  if (!item.normals) return item;
  for (const auto& extra : {item.normals->component, item.normals->confidence, item.normals->curvature}) {
    if (extra && std::ranges::count(item.columns, extra->serial(), &Column::serial) == 0)
      item.add(*extra, notes);
  }
  return item;
}

}  // namespace urchin::project
