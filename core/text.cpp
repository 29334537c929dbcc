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
  if (kibibytes < 1024 * 1024) return std::format("{:.0f} MiB", kibibytes / 1024);
  return std::format("{:.1f} GiB", kibibytes / (1024 * 1024));
}

std::string duration_text(double milliseconds) {
  if (milliseconds < 10) return std::format("{:.1f} ms", milliseconds);
  if (milliseconds < 1000) return std::format("{:.0f} ms", milliseconds);
  return std::format("{:.2f} s", milliseconds / 1000);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  std::string result = "\"";
  for (const char character : text.substr(0, longest)) {
    const bool control = static_cast<unsigned char>(character) < ' ' || character == '\x7f';
    result += control && character != '\t' ? '?' : character;
  }
  return result + (text.size() > longest ? "...\"" : "\"");
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
  }
  return result;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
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
