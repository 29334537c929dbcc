#include "core/io/text_lines.hpp"

#include <algorithm>
#include <cstdint>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  std::uint32_t following = code < 0x800 ? 1 : 2;
  if (code >= 0x10000) following = 3;
  text += static_cast<char>(0xFF80U >> following | code >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80U | (code >> (6 * following) & 0x3FU));
}

/// Without a mark, UTF-16 shows as ASCII with a zero byte on one side of every character.
bool is_padded_ascii(std::string_view bytes, std::size_t zero_at) {
  const std::string_view start = bytes.substr(0, 16);
  for (std::size_t index = 0; index < start.size(); ++index) {
    if ((start[index] == '\0') != (index % 2 == zero_at)) return false;
  }
  return start.size() >= 8;
}

}  // namespace

std::optional<std::string> decode_utf16(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF") || is_padded_ascii(bytes, 0);
  if (!big_endian && !bytes.starts_with("\xFF\xFE") && !is_padded_ascii(bytes, 1)) return std::nullopt;
  if (bytes.size() % 2 != 0) throw Error("the file is cut short: its UTF-16 text ends in half a character");
  const auto unit_at = [&](std::size_t index) {
    const std::uint32_t first = static_cast<std::uint8_t>(bytes[index]);
    const std::uint32_t second = static_cast<std::uint8_t>(bytes[index + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t index = unit_at(0) == 0xFEFF ? 2 : 0; index < bytes.size(); index += 2) {
    std::uint32_t code = unit_at(index);
    if (code >> 10U == 0x36 && index + 2 < bytes.size() && unit_at(index + 2) >> 10U == 0x37) {
      index += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit_at(index) & 0x3FFU));
    }
    append_utf8(text, code >> 11U == 0x1B ? 0xFFFD : code);
  }
  return text;
}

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
    const std::string_view content = trimmed(line->substr(0, line->find('#')));
    if (!content.empty()) return content;
  }
  return std::nullopt;
}

void TextLines::fail(const std::string& cause) const {
  throw Error("line " + std::to_string(line_number_) + ": " + cause);
}

}  // namespace urchin
