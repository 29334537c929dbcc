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
  bool titles_are_doubtful = false;                     ///< They come from a comment that may be prose.
  bool has_index = false;      ///< The first column numbers the rows, as pandas does.
  bool ignores_tails = false;  ///< Rows may go on after their last column.
  std::string doubt{};         ///< About the decimal mark.
};

/// `decimal_mark` is 0 unless the user has said.
[[nodiscard]] TextLayout sniff_layout(std::string_view contents, char decimal_mark, Notes& notes);

/// Without the empty cells at its end.
[[nodiscard]] std::vector<std::string_view> filled_cells(std::string_view line, char separator);

[[nodiscard]] bool is_comment(std::string_view line);

/// Blank, or nothing but separators.
[[nodiscard]] bool is_empty_row(std::string_view line);

/// Empty, or a comment.
[[nodiscard]] bool holds_no_row(std::string_view line);

/// Empty, or a spreadsheet's word for a missing value.
[[nodiscard]] bool is_missing(std::string_view cell);

}  // namespace urchin::cloud
