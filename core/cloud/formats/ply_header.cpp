#include "core/cloud/formats/ply_header.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "core/cloud/formats/pose_text.hpp"
#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

using Words = std::vector<std::string_view>;

// In the order of ScalarType.
constexpr std::array<std::string_view, 10> classic_names{"char", "uchar", "short", "ushort", "int",
                                                         "uint", "",      "",      "float",  "double"};

constexpr std::string_view scan_prefix = "comment urchin_scan ";

std::optional<Scan> parse_scan(std::string_view comment) {
  const Words line = words(comment.substr(scan_prefix.size()));
  if (line.size() != 3 && line.size() != 10) return std::nullopt;
  const auto first = parse_count(line[0]);
  const auto rows = parse_count(line[1]);
  const auto width = parse_count(line[2]);
  if (!first || !rows || !width || *rows > most_points || (*width > 0 && *rows % *width != 0))
    return std::nullopt;
  Scan scan{.first_row = *first, .rows = *rows, .grid_width = *width};
  if (line.size() == 10) scan.sensor = parse_pose(std::span(line).subspan(3));
  return line.size() == 3 || scan.sensor ? std::optional(scan) : std::nullopt;
}

ScalarType parse_type(std::string_view word, const TextLines& lines) {
  const std::string name = lower_case(word);
  for (std::size_t index = 0; index < classic_names.size(); ++index) {
    if (name == classic_names[index] || name == name_of(static_cast<ScalarType>(index)))
      return static_cast<ScalarType>(index);
  }
  lines.fail(excerpt(word) + " is not a PLY type");
}

PlyFormat parse_format(const Words& line, const TextLines& lines) {
  const std::string name = line.size() > 1 ? lower_case(line[1]) : "";
  if (name == "ascii") return PlyFormat::ascii;
  if (name == "binary_little_endian") return PlyFormat::little_endian;
  if (name == "binary_big_endian") return PlyFormat::big_endian;
  lines.fail(excerpt(name) + " is not a PLY format");
}

PlyElement parse_element(const Words& line, const TextLines& lines) {
  if (line.size() != 3) lines.fail("an element needs a name and a count");
  const auto rows = parse_count(line[2]);
  if (!rows) lines.fail(excerpt(line[2]) + " is not a count");
  return {.name = std::string(line[1]), .rows = *rows};
}

Field parse_property(const Words& line, const TextLines& lines) {
  const bool is_list = line.size() > 1 && lower_case(line[1]) == "list";
  const std::size_t name_at = is_list ? 4 : 2;
  if (line.size() <= name_at) lines.fail("a property needs a type and a name");
  // Some programs write names with spaces, such as "normal x".
  Field field{.name = std::string(line[name_at].begin(), line.back().end()),
              .type = parse_type(line[name_at - 1], lines)};
  if (is_list) {
    field.list = ListLayout{.length_type = parse_type(line[2], lines)};
    if (is_real(field.list->length_type) || size_of(field.list->length_type) > 4)
      lines.fail("a list's length must be an integer of 32 bits at most");
  }
  return field;
}

void add_property(PlyHeader& header, Field field, const TextLines& lines) {
  if (header.elements.empty()) lines.fail("a property comes before any element");
  auto& fields = header.elements.back().fields;
  if (fields.size() == most_fields)
    lines.fail("an element has more than " + grouped(most_fields) + " properties");
  if (std::ranges::find(fields, field.name, &Field::name) != fields.end()) {
    lines.fail("the property " + excerpt(field.name) + " is declared twice");
  }
  fields.push_back(std::move(field));
}

}  // namespace

PlyHeader parse_ply_header(TextLines& lines) {
  if (lower_case(trimmed(lines.next().value_or(""))) != "ply") {
    throw Error("this is not a PLY file: its first line is not \"ply\"");
  }
  PlyHeader header;
  bool has_format = false;
  while (const auto text = lines.next()) {
    const Words line = words(*text);
    if (line.empty()) continue;
    const std::string keyword = lower_case(line.front());
    if (keyword == "end_header") {
      if (!has_format) lines.fail("the header ends without a format line");
      return header;
    }
    if (keyword == "format") {
      header.format = parse_format(line, lines);
      has_format = true;
    } else if (keyword == "comment" || keyword == "obj_info") {
      header.comments.push_back(keyword + std::string(line.front().end(), text->end()));
    } else if (keyword == "element") {
      header.elements.push_back(parse_element(line, lines));
    } else if (keyword == "property") {
      add_property(header, parse_property(line, lines), lines);
    } else {
      lines.fail("expected a header line or end_header, found " + excerpt(*text));
    }
  }
  throw Error("the file is cut short: its header has no end_header");
}

std::string_view ply_type_name(ScalarType type) { return classic_names.at(static_cast<std::size_t>(type)); }

std::string scan_comment(const Scan& scan) {
  return std::string(scan_prefix) + std::to_string(scan.first_row) + ' ' + std::to_string(scan.rows) + ' ' +
         std::to_string(scan.grid_width) + (scan.sensor ? ' ' + pose_text(*scan.sensor) : "");
}

void take_scan_comments(PointCloud& cloud, Notes& notes) {
  const auto is_scan = [](const std::string& comment) { return comment.starts_with(scan_prefix); };
  std::size_t covered = 0;
  bool consistent = true;
  for (const std::string& comment : cloud.comments) {
    if (!is_scan(comment)) continue;
    const auto scan = parse_scan(comment);
    consistent = consistent && scan && scan->first_row == covered;
    if (!consistent || !scan) break;
    covered += scan->rows;
    cloud.scans.push_back(*scan);
  }
  if (std::erase_if(cloud.comments, is_scan) > 0 && (!consistent || covered != cloud.size())) {
    cloud.scans.clear();
    notes.emplace_back("The header's scans do not match its rows, so their sensor positions were left out.");
  }
}

}  // namespace urchin::cloud
