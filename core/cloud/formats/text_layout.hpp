#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/text_lines.hpp"
#include "core/notes.hpp"

namespace urchin::cloud {

/// How a delimited text file is written, judged from its first rows.
struct TextLayout {
  TextLines body;  ///< Just before the first row.
  char separator = ' ';
  char decimal_mark = '.';
  std::size_t columns = 0;
  std::vector<std::vector<std::string_view>> sample{};  ///< Rows of `columns` cells each.
  std::vector<std::string> titles{};                    ///< As many as it gives, which may be none.
  std::string title_line{};                             ///< "line 3", for messages.
  std::optional<std::size_t> promised_rows{};           ///< From a line that holds only a count.
};

[[nodiscard]] TextLayout sniff_layout(std::string_view contents, Notes& notes);

/// Blank, or nothing but separators.
[[nodiscard]] bool is_empty_row(std::string_view line);

/// Empty, or a comment.
[[nodiscard]] bool holds_no_row(std::string_view line);

/// Empty, or a spreadsheet's word for a missing value.
[[nodiscard]] bool is_missing(std::string_view cell);

}  // namespace urchin::cloud
