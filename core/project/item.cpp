#include "core/project/item.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include <xxhash.h>

#include "core/cloud/coordinate_system.hpp"
#include "core/project/contents.hpp"
#include "core/text.hpp"

namespace urchin::project {
namespace {

bool share_columns(const Item& a, const Item& b, std::span<const std::string_view> names) {
  return std::ranges::all_of(names, [&](std::string_view name) {
    const Column* const first = a.find(name);
    const Column* const second = b.find(name);
    return first != nullptr && second != nullptr ? *first == *second : first == second;
  });
}

}  // namespace

const Column* Item::find(std::string_view column_name) const {
  auto match = std::ranges::find(columns, column_name, &Column::name);
  if (match == columns.end()) {
    match = std::ranges::find(columns, lower_case(column_name),
                              [](const Column& column) { return lower_case(column.name()); });
  }
  return match == columns.end() ? nullptr : &*match;
}

std::string Item::add(const Column& column, Notes& notes) {
  std::string unused = column.name();
  while (std::ranges::count(columns, unused, &Column::name) > 0) unused += '_';
  if (unused != column.name())
    notes.push_back("The input's " + column.name() + " is kept, and the computed one is called " + unused +
                    ".");
  columns.push_back(column.renamed(unused));
  return unused;
}

void Item::drop(const std::string& column_name) {
  std::erase_if(columns, [&](const Column& column) { return column.name() == column_name; });
  const auto is_of_it = [&](const DistancesRecord& record) { return record.fields.front() == column_name; };
  std::erase_if(earlier_distances, is_of_it);
  for (DistancesRecord& record : earlier_distances) std::erase(record.fields, column_name);
  if (!distances || std::ranges::count(distances->fields, column_name) == 0) return;
  auto rest = std::make_shared<DistancesRecord>(*distances);
  std::erase(rest->fields, column_name);
  distances = is_of_it(*distances) ? nullptr : std::move(rest);
}

bool Item::has_normals() const {
  const auto is_resident = [this](std::string_view axis) {
    return find(axis) != nullptr && !find(axis)->is_on_host();
  };
  return normals || std::ranges::all_of(cloud::normal_names, is_resident) ||
         fields_named(*this, cloud::normal_names).has_normals();
}

void Item::bring_to_host(const Progress& progress) const {
  for (const Column& column : all_columns()) static_cast<void>(column.values(progress));
}

std::vector<Column> Item::all_columns() const {
  std::vector<Column> all = columns;
  const auto include = [&all](const std::optional<Column>& column) {
    if (column) all.push_back(*column);
  };
  for (const RowSet* const set : {&flipped, &chosen, &deleted}) include(set->stored());
  if (distances) include(distances->nearest_row);
  if (!normals) return all;
  for (const auto& column :
       {normals->left_out.stored(), normals->component, normals->confidence, normals->curvature})
    include(column);
  all.insert(all.end(), normals->answers.begin(), normals->answers.end());
  return all;
}

Item item_of(cloud::PointCloud cloud, Source source) {
  Item item{.name = source.path.filename().string(), .source = std::move(source)};
  for (auto& field : std::exchange(cloud.points.fields, {})) item.columns.emplace_back(std::move(field));
  item.header = std::move(cloud);
  return item;
}

Item item_of(const cloud::Sample& sample) {
  Item item =
      item_of(cloud::cloud_from_positions(sample.generate(sample.points).positions), {sample.id, true});
  item.name = sample.title;
  return item;
}

Item item_made_of(const Item& parent, cloud::PointCloud cloud, std::string name) {
  // Its parent's folder is where an export starts.
  Item item =
      item_of(std::move(cloud), {parent.source.is_sample ? "" : parent.source.path.parent_path() / ""});
  item.name = std::move(name);
  return item;
}

std::filesystem::path suggested_path(const Item& item) {
  if (item.source.is_sample) return item.source.path;
  std::string name = item.name;
  std::ranges::replace(name, '/', '-');
  // "scan.ply (2)" gives "scan (2)".
  const std::string extension = item.source.path.extension().string();
  if (const std::size_t place = name.rfind(extension); place != std::string::npos)
    name.erase(place, extension.size());
  return item.source.path.parent_path() / name;
}

std::string note_on_coordinate_systems(const cloud::PointCloud& a, const cloud::PointCloud& b) {
  if (cloud::may_share_system(a, b)) return {};
  return "The clouds name different coordinate systems, " + cloud::crs_name(a) + " and " +
         cloud::crs_name(b) +
         ". Urchin does not project one into the other, so distances between them may mean nothing.";
}

std::string note_on_coordinate_systems(const Item& a, const Item& b) {
  const cloud::Unit& first = a.header.units[0];
  const cloud::Unit& second = b.header.units[0];
  std::string note = note_on_coordinate_systems(a.header, b.header);
  if (note.empty() && first.is_known() && second.is_known() && !same_unit(first, second)) {
    note = "The clouds have different units, " + printable(first.name) + " and " + printable(second.name) +
           ", and are shown by their numbers as they are.";
  }
  return note.empty() ? note : printable(a.name) + " and " + printable(b.name) + ": " + note;
}

std::shared_ptr<const Item> outside_project(Item item, const std::filesystem::path& path) {
  item.id = no_item;
  item.source.path = std::filesystem::absolute(path);
  return std::make_shared<const Item>(std::move(item));
}

bool same_positions(const Item& a, const Item& b) {
  return a.transform == b.transform && a.header.units == b.header.units &&
         a.header.zeros_are_gaps == b.header.zeros_are_gaps && share_columns(a, b, placing_names);
}

bool same_normals(const Item& a, const Item& b) {
  return same_positions(a, b) && a.normals == b.normals && a.normals_transform == b.normals_transform &&
         share_columns(a, b, cloud::normal_names);
}

std::string fingerprint_of(const Item& item) {
  constexpr std::size_t most_sampled = 1024;
  const cloud::PointCloud points = fields_named(item, cloud::position_names);
  std::vector<double> sample{static_cast<double>(item.rows())};
  for (const Field* const axis : points.coordinates()) {
    for (std::size_t row = 0; row < item.rows(); row += item.rows() / most_sampled + 1)
      sample.push_back(std::isnan(axis->at(row)) ? 0 : axis->at(row));
  }
  return std::format("{:016x}", XXH3_64bits(sample.data(), sample.size() * sizeof(double)));
}

}  // namespace urchin::project
