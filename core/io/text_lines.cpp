#include "core/io/text_lines.hpp"

#include "core/error.hpp"

namespace urchin {

TextLines::TextLines(std::string_view text) : text_(text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw Error("the text is UTF-16; save it as UTF-8 or ASCII");
  }
  if (text.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

std::optional<std::string_view> TextLines::next() {
  if (position_ == text_.size()) return std::nullopt;
  std::size_t end = position_;
  while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
  const std::string_view line = text_.substr(position_, end - position_);
  position_ = end;
  if (position_ < text_.size()) position_ += rest().starts_with("\r\n") ? 2 : 1;
  ++line_number_;
  return line;
}

void TextLines::fail(const std::string& cause) const {
  throw Error("line " + std::to_string(line_number_) + ": " + cause);
}

}  // namespace urchin
