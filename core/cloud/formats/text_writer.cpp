#include <algorithm>
#include <cctype>

#include "core/cloud/formats/codecs.hpp"
#include "core/io/cells.hpp"

namespace urchin::cloud {
namespace {

/// Position and normal come first, where programs that ignore titles look for them.
Table in_text_order(const PointCloud& cloud) {
  std::vector<const Field*> leading;
  for (const auto& names : {position_names, normal_names}) {
    for (const std::string_view name : names) leading.push_back(cloud.points.find(name));
  }
  Table table = cloud.points;
  std::ranges::stable_sort(table.fields, {},
                           [&leading](const auto& field) { return std::ranges::find(leading, field.get()); });
  return table;
}

/// Any name but a plain word is quoted, and kept from running as a formula.
std::string title_row(const Table& table, char separator) {
  const auto is_plain = [](char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
  };
  std::string row;
  for (const auto& field : table.fields)
    row += (std::ranges::all_of(field->name, is_plain) ? field->name : quoted_cell(field->name)) + separator;
  row.back() = '\n';
  return row;
}

void write_titled(OutputFile& file, const PointCloud& cloud, char separator, const Progress& progress) {
  const Table table = in_text_order(cloud);
  file.write(title_row(table, separator));
  write_rows(file, table, {.encoding = Encoding::text, .separator = separator}, progress);
}

}  // namespace

void write_csv(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& /*notes*/) {
  write_titled(file, cloud, ',', progress);
}

void write_tsv(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& /*notes*/) {
  write_titled(file, cloud, '\t', progress);
}

void write_xyz(OutputFile& file, const PointCloud& cloud, Encoding /*encoding*/, const Progress& progress,
               Notes& /*notes*/) {
  const Table table = in_text_order(cloud);
  // Many programs take no comment in an XYZ file, so the usual layouts go without.
  const bool usual = table.fields.size() == 3 || (table.fields.size() == 6 && cloud.has_normals());
  if (!usual) file.write("# " + title_row(table, ' '));
  write_rows(file, table, {.encoding = Encoding::text}, progress);
}

}  // namespace urchin::cloud
