#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace urchin {

/// Walks through text whose lines end in LF, CRLF or CR. A UTF-8 byte-order mark is skipped.
class TextLines {
 public:
  /// Throws for UTF-16.
  explicit TextLines(std::string_view text);

  /// The next line without its ending; nothing at the end of the text.
  std::optional<std::string_view> next();

  /// What follows the last line returned.
  [[nodiscard]] std::string_view rest() const { return text_.substr(position_); }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }

  /// Throws an Error about the last line returned.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t line_number_ = 0;
};

}  // namespace urchin
