#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace urchin {

inline constexpr std::size_t longest_line = std::size_t{1} << 20U;

/// Walks through text whose lines end in LF, CRLF or CR. A UTF-8 byte-order mark is skipped.
class TextLines {
 public:
  explicit TextLines(std::string_view text);

  /// The next line without its ending; nothing at the end of the text. Throws beyond `longest_line`.
  std::optional<std::string_view> next();

  /// The next line that is neither blank nor a `#` comment, trimmed and without a comment at its end.
  std::optional<std::string_view> next_content();

  /// What follows the last line returned.
  [[nodiscard]] std::string_view rest() const { return text_.substr(position_); }
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  [[nodiscard]] std::size_t number() const { return line_number_; }

  /// Throws an Error about the last line returned.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t line_number_ = 0;
  // Where the next LF and CR are, so that text that lacks one is searched for it only once.
  std::size_t next_feed_ = 0;
  std::size_t next_return_ = 0;
};

}  // namespace urchin
