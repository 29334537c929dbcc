#include "core/text.hpp"

#include <format>

namespace urchin {

std::string grouped(std::size_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::size_t number, std::string_view noun) {
  return grouped(number) + ' ' + std::string(noun) + (number == 1 ? "" : "s");
}

std::string byte_size(std::size_t bytes) {
  const double kibibytes = static_cast<double>(bytes) / 1024;
  if (kibibytes < 1) return counted(bytes, "byte");
  if (kibibytes < 1024) return std::format("{:.0f} KiB", kibibytes);
  if (kibibytes < 10 * 1024) return std::format("{:.2g} MiB", kibibytes / 1024);
  if (kibibytes < 1024 * 1024) return std::format("{:.0f} MiB", kibibytes / 1024);
  return std::format("{:.1f} GiB", kibibytes / (1024 * 1024));
}

std::string duration_text(double milliseconds) {
  if (milliseconds < 10) return std::format("{:.1f} ms", milliseconds);
  if (milliseconds < 1000) return std::format("{:.0f} ms", milliseconds);
  return std::format("{:.2f} s", milliseconds / 1000);
}

std::string printable(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if ((static_cast<unsigned char>(character) < ' ' && character != '\t') || character == '\x7f')
      character = '?';
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  return '"' + printable(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
  }
  return result;
}

std::string_view take_word(std::string_view& text) {
  std::size_t begin = 0;
  while (begin < text.size() && is_blank(text[begin])) ++begin;
  std::size_t end = begin;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return word;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> result;
  for (auto word = take_word(text); !word.empty(); word = take_word(text)) result.push_back(word);
  return result;
}

}  // namespace urchin
