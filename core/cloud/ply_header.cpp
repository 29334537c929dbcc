#include "core/cloud/ply_header.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

using Words = std::vector<std::string_view>;

// Both in the order of ScalarType.
constexpr std::array<std::string_view, 8> classic_names{"char", "uchar", "short", "ushort",
                                                        "int",  "uint",  "float", "double"};
constexpr std::array<std::string_view, 8> sized_names{"int8",  "uint8",  "int16",   "uint16",
                                                      "int32", "uint32", "float32", "float64"};

constexpr std::size_t most_properties = 4096;

ScalarType parse_type(std::string_view word, const TextLines& lines) {
  const std::string name = lower_case(word);
  for (std::size_t index = 0; index < classic_names.size(); ++index) {
    if (name == classic_names[index] || name == sized_names[index]) return static_cast<ScalarType>(index);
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
  PlyElement element{.name = std::string(line[1])};
  const char* const end = std::to_address(line[2].end());
  const auto result = std::from_chars(std::to_address(line[2].begin()), end, element.rows);
  if (result.ec != std::errc() || result.ptr != end) lines.fail(excerpt(line[2]) + " is not a count");
  return element;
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
    if (field.list->length_type >= ScalarType::float32)
      lines.fail("a list's length must have an integer type");
  }
  return field;
}

void add_property(PlyHeader& header, Field field, const TextLines& lines) {
  if (header.elements.empty()) lines.fail("a property comes before any element");
  auto& fields = header.elements.back().fields;
  if (fields.size() == most_properties)
    lines.fail("an element has more than " + grouped(most_properties) + " properties");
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

}  // namespace urchin::cloud
