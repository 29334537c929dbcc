#include <algorithm>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/pose_text.hpp"

namespace urchin::cloud {
namespace {

/// Bytes of red, green, blue and perhaps alpha go into one field, as PCL expects.
void pack_colours(Table& points, Encoding encoding) {
  std::vector<const Field*> channels;
  for (const char* name : {"blue", "green", "red", "alpha"}) {
    const Field* const field = points.find(name);
    if (field == nullptr || field->type != ScalarType::uint8 || field->list) break;
    channels.push_back(field);
  }
  const bool outlier_alpha = channels.size() == 3 && points.find("alpha") != nullptr;
  if (channels.size() < 3 || outlier_alpha || points.find("rgb") != nullptr || points.find("rgba") != nullptr)
    return;

  // PCL declares rgb as a float, except in text, where those bits need not print as a number.
  const bool as_float = channels.size() == 3 && encoding == Encoding::binary;
  Field packed = Field::unwritten(channels.size() == 3 ? "rgb" : "rgba",
                                  as_float ? ScalarType::float32 : ScalarType::uint32, points.rows);
  for (std::size_t row = 0; row < points.rows; ++row) {
    for (std::size_t byte = 0; byte < 4; ++byte)
      packed.bytes[4 * row + byte] = byte < channels.size() ? channels[byte]->bytes[row] : std::byte{0};
  }
  for (const Field* const channel : channels) points.remove(channel);
  points.add(std::move(packed));
}

Table with_pcl_names(const PointCloud& cloud, Encoding encoding, Notes& notes) {
  Table points = cloud.points;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string letter(position_names[axis]);
    points.rename(points.find(letter), letter);
    const Field* const normal = points.find(normal_names[axis]);
    if (normal != nullptr && points.find("normal_" + letter) == nullptr)
      points.rename(normal, "normal_" + letter);
  }
  // A lone underscore means padding, and # starts a comment.
  for (const auto& field : Table(points).fields) {
    if (field->name != "_" && field->name.find('#') == std::string::npos) continue;
    std::string name = field->name;
    std::ranges::replace(name, '#', '_');
    name = points.unused_name(name == "_" ? "__" : name);
    notes.push_back(renaming_note(field->name, name));
    points.rename(field.get(), name);
  }
  pack_colours(points, encoding);
  return points;
}

char type_letter(ScalarType type) {
  if (is_real(type)) return 'F';
  return name_of(type).starts_with('u') ? 'U' : 'I';
}

}  // namespace

void write_pcd(OutputFile& file, const PointCloud& cloud, Encoding encoding, const Progress& progress,
               Notes& notes) {
  const Table points = with_pcl_names(cloud, encoding, notes);
  std::string names = "FIELDS";
  std::string sizes = "\nSIZE";
  std::string types = "\nTYPE";
  std::string counts = "\nCOUNT";
  for (const std::string& name : single_word_names(points, notes)) names += ' ' + name;
  for (const auto& field : points.fields) {
    sizes += ' ' + std::to_string(size_of(field->type));
    types += {' ', type_letter(field->type)};
    counts += ' ' + std::to_string(field->value_count() / std::max<std::size_t>(points.rows, 1));
  }
  const Scan scan = cloud.scans.empty() ? Scan() : cloud.scans.front();
  const std::size_t width = scan.grid_width > 0 ? scan.grid_width : points.rows;
  file.write("# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\n" + names + sizes + types + counts +
             "\nWIDTH " + std::to_string(width) + "\nHEIGHT " +
             std::to_string(points.rows / std::max<std::size_t>(width, 1)) + "\nVIEWPOINT " +
             pose_text(scan.sensor.value_or(Pose())) + "\nPOINTS " + std::to_string(points.rows) +
             (encoding == Encoding::text ? "\nDATA ascii\n" : "\nDATA binary\n"));
  write_rows(file, points, {.encoding = encoding, .list_lengths = false}, progress);
}

}  // namespace urchin::cloud
