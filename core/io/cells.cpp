#include "core/io/cells.hpp"

#include <algorithm>

namespace urchin {
namespace {

/// Apostrophes are looked past, so that text that starts with one comes back unchanged too.
bool looks_like_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of("' \t");
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

/// Just past the quote that closes the one that `text` starts with; 0 if there is none.
std::size_t end_of_quotes(std::string_view text) {
  for (std::size_t at = text.find('"', 1); at != std::string_view::npos; at = text.find('"', at + 2)) {
    if (at + 1 == text.size() || text[at + 1] != '"') return at + 1;
  }
  return 0;
}

}  // namespace

std::string_view CellCursor::take() {
  const bool by_blanks = separator_ == ' ';
  std::size_t begin = 0;
  while (begin < rest_.size() && is_blank(rest_[begin]) && (by_blanks || rest_[begin] != separator_)) ++begin;
  rest_.remove_prefix(begin);

  const std::size_t quoted = rest_.starts_with('"') ? end_of_quotes(rest_) : 0;
  std::size_t end = quoted;
  if (by_blanks) {
    while (end < rest_.size() && !is_blank(rest_[end])) ++end;
  } else {
    while (end < rest_.size() && rest_[end] != separator_) ++end;
  }
  const std::string_view cell = trimmed(rest_.substr(0, end));
  done_ = end == rest_.size();
  rest_.remove_prefix(std::min(end + 1, rest_.size()));
  return quoted > 0 && quoted == cell.size() ? trimmed(cell.substr(1, quoted - 2)) : cell;
}

std::vector<std::string_view> cells_of(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  for (CellCursor cursor(line, separator); !cursor.done();) cells.push_back(cursor.take());
  return cells;
}

std::string quoted_cell(std::string_view text) {
  std::string cell = looks_like_formula(text) ? "\"'" : "\"";
  for (const char character : text) {
    if (character == '"') cell += '"';
    cell += character == '\n' || character == '\r' ? ' ' : character;
  }
  return cell + '"';
}

std::string text_of_cell(std::string_view cell) {
  if (cell.starts_with('\'') && looks_like_formula(cell)) cell.remove_prefix(1);
  std::string text;
  for (std::size_t index = 0; index < cell.size(); ++index) {
    text += cell[index];
    if (cell.substr(index).starts_with("\"\"")) ++index;
  }
  return text;
}

}  // namespace urchin
