#include <algorithm>
#include <map>

#include <liblzf/lzf.h>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/pose_text.hpp"
#include "core/io/binary_rows.hpp"
#include "core/io/text_rows.hpp"

namespace urchin::cloud {
namespace {

/// The header's lines by keyword, in lower case.
class PcdHeader {
 public:
  explicit PcdHeader(TextLines& lines) {
    constexpr std::array keywords{"version", "fields", "columns",   "size",   "type", "count",
                                  "width",   "height", "viewpoint", "points", "data"};
    while (!entries_.contains("data")) {
      auto line = lines.next_content();
      if (!line) throw Error("the file is cut short: its header has no DATA line");
      const std::string keyword = lower_case(take_word(*line));
      if (std::ranges::find(keywords, keyword) == keywords.end())
        lines.fail(excerpt(keyword) + " does not belong in a PCD header");
      entries_[keyword == "columns" ? "fields" : keyword] = words(*line);
    }
  }

  [[nodiscard]] std::span<const std::string_view> all(const std::string& keyword) const {
    const auto entry = entries_.find(keyword);
    return entry == entries_.end() ? std::span<const std::string_view>() : entry->second;
  }

  [[nodiscard]] std::size_t count(const std::string& keyword, std::size_t index, std::size_t fallback) const {
    const auto values = all(keyword);
    if (values.empty()) return fallback;
    const auto number = index < values.size() ? parse_count(values[index]) : std::nullopt;
    if (!number)
      throw Error("the header's " + excerpt(keyword) + " line lacks a count in place " +
                  std::to_string(index + 1));
    return *number;
  }

 private:
  std::map<std::string, std::vector<std::string_view>> entries_;
};

ScalarType pcd_type(std::string_view letter, std::size_t size) {
  const std::map<std::string, std::string> kinds{{"i", "int"}, {"u", "uint"}, {"f", "float"}};
  const auto kind = kinds.find(lower_case(letter));
  for (std::size_t index = 0; kind != kinds.end() && index <= static_cast<std::size_t>(ScalarType::float64);
       ++index) {
    const auto type = static_cast<ScalarType>(index);
    if (size_of(type) == size && name_of(type).starts_with(kind->second)) return type;
  }
  throw Error(excerpt(letter) + " of size " + std::to_string(size) + " is not a PCD type");
}

struct PcdFields {
  std::vector<Field> fields;
  std::size_t row_values = 0;
  std::size_t row_bytes = 0;
};

PcdFields declared_fields(const PcdHeader& header) {
  const auto names = header.all("fields");
  const auto letters = header.all("type");
  if (names.empty()) throw Error("the header has no FIELDS");
  if (!letters.empty() && letters.size() != names.size())
    throw Error("the header has " + counted(letters.size(), "type") + " for " +
                counted(names.size(), "field"));
  PcdFields declared;
  for (std::size_t index = 0; index < names.size(); ++index) {
    Field field{.name = std::string(names[index]),
                .type = pcd_type(letters.empty() ? "F" : letters[index], header.count("size", index, 4))};
    const std::size_t count = header.count("count", index, 1);
    if (count == 0) continue;
    if (count > most_fields - declared.row_values)
      throw Error("a point has more than the limit of " + counted(most_fields, "value"));
    if (field.name != "_" &&
        std::ranges::find(declared.fields, field.name, &Field::name) != declared.fields.end()) {
      throw Error("the field " + excerpt(field.name) + " is declared twice");
    }
    if (count > 1)
      field.list = ListLayout{.length_type = count < 256 ? ScalarType::uint8 : ScalarType::uint16,
                              .starts = {0, count}};
    declared.row_values += count;
    declared.row_bytes += count * size_of(field.type);
    declared.fields.push_back(std::move(field));
  }
  if (declared.fields.empty()) throw Error("the header's fields hold no values");
  return declared;
}

void read_ascii_points(TextLines& lines, std::size_t points, PcdFields& declared, const Progress& progress) {
  const TextRows rows(lines, points, is_blank_line, progress);
  if (rows.count() < points) fail_promise(points, rows.count());
  if (lines.next_content()) lines.fail("more rows than the header's " + counted(points, "point"));
  rows.require_values(declared.row_values);
  read_word_rows(rows, allocate_columns(declared.fields, points), progress);
}

/// One LZF block, which holds the fields one after another. PCL leaves padding out of it.
void read_compressed_points(std::string_view body, std::size_t points, PcdFields& declared) {
  const auto packed_size = value_in<std::uint32_t>(body, 0);
  const auto size = value_in<std::uint32_t>(body, 4);
  const std::string_view packed = bytes_at(body, 8, packed_size);
  if (size != points * declared.row_bytes) {
    for (const Field& field : declared.fields) {
      if (field.name == "_")
        declared.row_bytes -= size_of(field.type) * (field.list ? field.list->starts[1] : 1);
    }
    std::erase_if(declared.fields, [](const Field& field) { return field.name == "_"; });
  }
  if (size != points * declared.row_bytes) {
    throw Error("the compressed block holds " + counted(size, "byte") + ", but " + counted(points, "point") +
                " take " + grouped(points * declared.row_bytes));
  }
  // Three bytes of LZF make 264 at most.
  if (size / 88 > packed_size || packed_size == 0)
    throw Error(counted(packed_size, "compressed byte") + " cannot hold the promised " + grouped(size));

  require_host_memory(size, 2, "the points");
  RawVector<std::byte> bytes(size);
  if (lzf_decompress(packed.data(), packed_size, bytes.data(), size) != size)
    throw Error("the compressed block is damaged");
  static_cast<void>(allocate_columns(declared.fields, points));
  const std::byte* source = bytes.data();
  for (Field& field : declared.fields) {
    std::copy_n(source, field.bytes.size(), field.bytes.begin());
    source += field.bytes.size();
  }
}

/// PCL packs a colour into the four bytes of one field: blue, green, red, alpha.
void unpack_colours(Table& points) {
  const Field* const packed = points.find("rgba") != nullptr ? points.find("rgba") : points.find("rgb");
  constexpr std::array<std::string_view, 4> names{"red", "green", "blue", "alpha"};
  const auto taken = [&points](std::string_view name) { return points.find(name) != nullptr; };
  if (packed == nullptr || packed->list || size_of(packed->type) != 4 || std::ranges::any_of(names, taken))
    return;
  for (std::size_t channel = 0; channel < packed->name.size(); ++channel) {
    Field field = Field::unwritten(std::string(names.at(channel)), ScalarType::uint8, points.rows);
    const std::size_t byte = channel < 3 ? 2 - channel : 3;
    for (std::size_t row = 0; row < points.rows; ++row) field.bytes[row] = packed->bytes[4 * row + byte];
    points.add(std::move(field));
  }
  points.remove(packed);
}

/// Every PCD has a VIEWPOINT, but the default one is a sensor's only in an organised cloud.
std::vector<Scan> scans_of(const PcdHeader& header, std::size_t points, std::size_t width) {
  const auto pose = header.all("viewpoint").empty() ? Pose() : parse_pose(header.all("viewpoint"));
  if (!pose) throw Error("the VIEWPOINT is not seven finite numbers");
  const bool organised = width > 1 && width < points;
  if (!organised && *pose == Pose()) return {};
  return {{.first_row = 0, .rows = points, .sensor = pose, .grid_width = organised ? width : 0}};
}

}  // namespace

PointCloud read_pcd(const Input& input) {
  TextLines lines(input.contents);
  const PcdHeader header(lines);
  PcdFields declared = declared_fields(header);
  const std::size_t height = header.count("height", 0, 1);
  const std::size_t width = header.count("width", 0, header.count("points", 0, 0));
  require_point_count(std::max(width, height));
  const std::size_t points = header.count("points", 0, width * height);
  if (points != width * height)
    throw Error("the header's POINTS, " + grouped(points) + ", is not its WIDTH times its HEIGHT, " +
                grouped(width * height));
  require_point_count(points);
  if (points == 0) return {};

  const std::string storage = header.all("data").empty() ? "" : lower_case(header.all("data")[0]);
  const std::string_view body = lines.rest();
  if (storage == "ascii") {
    read_ascii_points(lines, points, declared, input.progress);
  } else if (storage == "binary") {
    if (points > body.size() / declared.row_bytes) fail_promise(points, body.size() / declared.row_bytes);
    // PCL pads its files with zeros.
    const std::string_view surplus = body.substr(points * declared.row_bytes);
    if (surplus.find_first_not_of(std::string_view("\0\r\n", 3)) != std::string_view::npos)
      input.notes.push_back(surplus_note(surplus.size()));
    read_binary_rows(body, points, allocate_columns(declared.fields, points), false, input.progress);
  } else if (storage == "binary_compressed") {
    read_compressed_points(body, points, declared);
  } else {
    lines.fail(excerpt(storage) + " is not ascii, binary or binary_compressed");
  }

  std::erase_if(declared.fields, [](const Field& field) { return field.name == "_"; });
  PointCloud cloud = cloud_from_fields(std::move(declared.fields), points);
  unpack_colours(cloud.points);
  cloud.scans = scans_of(header, points, width);
  return cloud;
}

}  // namespace urchin::cloud
