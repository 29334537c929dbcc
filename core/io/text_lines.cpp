#include "core/io/text_lines.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin {
namespace {

/// Where a line's comment starts. Windows programs print NaN as 1.#QNAN, and that mark starts none.
std::size_t comment_start(std::string_view line) {
  std::size_t mark = line.find('#');
  while (mark != std::string_view::npos && line.substr(0, mark).ends_with("1.")) {
    std::string_view rest = line.substr(mark - 2);
    if (!parse_number(take_word(rest))) break;
    mark = line.find('#', mark + 1);
  }
  return mark;
}

}  // namespace

TextLines::TextLines(std::string_view text) : text_(text) {
  if (text.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

std::optional<std::string_view> TextLines::next() {
  if (position_ == text_.size()) return std::nullopt;
  if (next_feed_ <= position_) next_feed_ = std::min(text_.find('\n', position_), text_.size());
  if (next_return_ <= position_) next_return_ = std::min(text_.find('\r', position_), text_.size());
  const std::string_view line(&text_[position_], std::min(next_feed_, next_return_) - position_);
  position_ += line.size();
  if (position_ + 1 == next_feed_ && next_feed_ < text_.size()) ++position_;  // CRLF
  if (position_ < text_.size()) ++position_;
  ++line_number_;
  if (line.size() > longest_line) fail("it is longer than the limit of " + byte_size(longest_line));
  return line;
}

std::optional<std::string_view> TextLines::next_content() {
  while (const auto line = next()) {
    const std::string_view content = trimmed(line->substr(0, comment_start(*line)));
    if (!content.empty()) return content;
  }
  return std::nullopt;
}

void TextLines::fail(const std::string& cause) const {
  throw Error("line " + std::to_string(line_number_) + ": " + cause);
}

}  // namespace urchin
