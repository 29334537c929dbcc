#include "gpu/project/option_values.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin::project {

std::vector<double> finite_numbers_in(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [](char letter) { return letter == ',' || letter == '\n' || letter == '\r'; }, ' ');
  std::vector<double> numbers;
  for (const std::string_view word : words(spaced)) {
    const auto number = parse_number(word);
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

Position parse_triple(std::string_view text, const std::string& example) {
  const std::vector<double> numbers = finite_numbers_in(text);
  if (numbers.size() != 3) throw Error(excerpt(text) + " is not three finite numbers, as in " + example);
  return {numbers[0], numbers[1], numbers[2]};
}

double parse_length(std::string_view text, const std::string& others) {
  const double length = parse_number(trimmed(text)).value_or(0);
  if (!std::isfinite(length) || length <= 0)
    throw Error(excerpt(text) + " is not " + (others.empty() ? "" : others + " or ") +
                "a length above zero, as in 0.02");
  return length;
}

double parse_length_or_zero(std::string_view text) {
  return parse_number(trimmed(text)) == 0 ? 0 : parse_length(text, "0");
}

std::size_t parse_whole(std::string_view text, std::size_t least, const std::string& example) {
  const std::optional<std::size_t> number = parse_count(trimmed(text));
  if (!number || *number < least)
    throw Error(
        std::format("{} is not a whole number of {} or more, as in {}", excerpt(text), least, example));
  return *number;
}

std::vector<std::string_view> list_in(std::string_view text) {
  std::vector<std::string_view> parts;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(',', first), text.size());
    parts.push_back(trimmed(text.substr(first, end - first)));
    first = end + 1;
  }
  return parts;
}

}  // namespace urchin::project
