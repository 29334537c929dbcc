#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/cloud/point_cloud.hpp"
#include "core/io/text_lines.hpp"
#include "core/table.hpp"

namespace urchin::cloud {

enum class PlyFormat : std::uint8_t { ascii, little_endian, big_endian };

struct PlyElement {
  std::string name;
  std::size_t rows = 0;
  std::vector<Field> fields{};  ///< Declared, with no values yet.
};

struct PlyHeader {
  PlyFormat format = PlyFormat::ascii;
  std::vector<PlyElement> elements;
  std::vector<std::string> comments;
};

/// Leaves `lines` just after the line `end_header`.
[[nodiscard]] PlyHeader parse_ply_header(TextLines& lines);

/// Where a binary body starts, once `lines` has read the header. A first byte of LF belongs to the body when
/// the header's lines end in a bare CR.
[[nodiscard]] std::size_t binary_start(std::string_view contents, const TextLines& lines);

/// Only for the types that PLY has, which do not include 64-bit integers.
[[nodiscard]] std::string_view ply_type_name(ScalarType type);

/// PLY has no place for scans, so each is a comment, which other programs pass over:
/// `comment urchin_scan FIRST_ROW ROWS GRID_WIDTH [X Y Z QW QX QY QZ]`.
[[nodiscard]] std::string scan_comment(const Scan& scan);

/// Turns such comments into scans, unless another program has changed the rows under them.
void take_scan_comments(PointCloud& cloud, Notes& notes);

}  // namespace urchin::cloud
