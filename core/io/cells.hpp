#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/io/numbers.hpp"
#include "core/text.hpp"

// The cells of a line of delimited text, as spreadsheets write them.

namespace urchin {

/// Takes a line's cells one by one. A space as the separator stands for any run of spaces and tabs.
class CellCursor {
 public:
  CellCursor(std::string_view line, char separator)
      : rest_(separator == ' ' ? trimmed(line) : line), separator_(separator), done_(rest_.empty()) {}

  [[nodiscard]] bool done() const { return done_; }

  /// The next cell, without its quotes and the blanks around it.
  std::string_view take();

  /// Takes the next cell only if it is a bare real number, in one pass over its characters.
  bool take_real(ScalarType type, void* target, char decimal_mark) {
    if (decimal_mark == separator_) return false;
    std::size_t begin = 0;
    while (begin < rest_.size() && rest_[begin] == ' ') ++begin;
    const std::size_t end = begin + parse_leading_real(type, rest_.substr(begin), target, decimal_mark);
    if (end == begin) return false;
    done_ = end == rest_.size();
    if (!done_ && rest_[end] != separator_ && (separator_ != ' ' || rest_[end] != '\t')) return false;
    rest_.remove_prefix(done_ ? end : end + 1);
    return true;
  }

 private:
  std::string_view rest_;
  char separator_;
  bool done_;
};

[[nodiscard]] std::vector<std::string_view> cells_of(std::string_view line, char separator);

/// `text` in quotes, and behind an apostrophe if a spreadsheet would run it as a formula.
[[nodiscard]] std::string quoted_cell(std::string_view text);

/// The text that a cell from CellCursor stands for: the inverse of `quoted_cell`.
[[nodiscard]] std::string text_of_cell(std::string_view cell);

}  // namespace urchin
