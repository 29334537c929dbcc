#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/ply_header.hpp"

namespace urchin::cloud {
namespace {

std::string declaration_of(const Table& table, Notes& notes) {
  std::string text = "element " + table.name + ' ' + std::to_string(table.rows) + '\n';
  const std::vector<std::string> names = single_word_names(table, notes);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Field& field = *table.fields[index];
    text += "property ";
    if (field.list) text += "list " + std::string(ply_type_name(field.list->length_type)) + ' ';
    text += std::string(ply_type_name(field.type)) + ' ' + names[index] + '\n';
  }
  return text;
}

}  // namespace

void write_ply_header(OutputFile& file, const PointCloud& cloud, Encoding encoding, Notes& notes) {
  std::string header =
      encoding == Encoding::text ? "ply\nformat ascii 1.0\n" : "ply\nformat binary_little_endian 1.0\n";
  for (const std::string& comment : cloud.comments) header += comment + '\n';
  for (const Scan& scan : cloud.scans) header += scan_comment(scan) + '\n';
  header += declaration_of(cloud.points, notes);
  for (const Table& table : cloud.attachments) header += declaration_of(table, notes);
  file.write(header + "end_header\n");
}

void write_ply(OutputFile& file, const PointCloud& cloud, Encoding encoding, const Progress& progress,
               Notes& notes) {
  write_ply_header(file, cloud, encoding, notes);
  write_rows(file, cloud.points, {encoding}, progress);
  for (const Table& table : cloud.attachments) write_rows(file, table, {encoding}, progress);
}

}  // namespace urchin::cloud
