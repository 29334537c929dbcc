#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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

[[nodiscard]] std::string_view ply_type_name(ScalarType type);

}  // namespace urchin::cloud
