#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace urchin {

/// 1234567 as "1,234,567", in every locale.
[[nodiscard]] std::string grouped(std::size_t number);

/// "1 point", "1,200 points".
[[nodiscard]] std::string counted(std::size_t number, std::string_view noun);

/// "512 MiB", "1.5 GiB".
[[nodiscard]] std::string byte_size(std::size_t bytes);

/// "0.4 ms", "38 ms", "1.25 s".
[[nodiscard]] std::string duration_text(double milliseconds);

/// A piece of a file, made fit for a message: quoted, shortened, with no control characters.
[[nodiscard]] std::string excerpt(std::string_view text);

/// `text` with a question mark for each control character, which a terminal would act on.
[[nodiscard]] std::string printable(std::string_view text);

/// Changes ASCII letters only.
[[nodiscard]] std::string lower_case(std::string_view text);

[[nodiscard]] constexpr bool is_blank(char character) { return character == ' ' || character == '\t'; }
[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the first blank-separated word from `text` and returns it; empty when there is none.
[[nodiscard]] std::string_view take_word(std::string_view& text);
[[nodiscard]] std::vector<std::string_view> words(std::string_view text);

}  // namespace urchin
