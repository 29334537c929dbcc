#include "core/cloud/formats/text_marks.hpp"

#include <algorithm>

#include "core/cloud/formats/text_layout.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

std::string_view without_brackets(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("([{ \t"), line.size()));
  return line.substr(0, line.find_last_not_of(")]},; \t") + 1);
}

/// Judged by the first of the first lines that starts with a number, in brackets or not.
bool has_bracketed_rows(TextLines lines) {
  constexpr std::size_t most_lines = 100;
  for (auto line = lines.next(); line && lines.number() <= most_lines; line = lines.next()) {
    const std::string_view inner = without_brackets(*line);
    double number = 0;
    if (parse_leading_real(ScalarType::float64, inner, &number) > 0)
      return inner.data() != trimmed(*line).data() && inner.find_first_of(")]}") == std::string_view::npos;
  }
  return false;
}

/// "1,251" or "-12,345,678.9", with those two marks or the other way round.
bool is_grouped_number(std::string_view word, char decimal_mark, char group_mark) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  const std::string_view whole = word.substr(0, word.find(decimal_mark));
  const std::string_view fraction = word.substr(std::min(whole.size() + 1, word.size()));
  for (std::size_t index = 0; index < whole.size(); ++index) {
    const bool is_digit = whole[index] >= '0' && whole[index] <= '9';
    if ((whole.size() - index) % 4 == 0 ? index == 0 || whole[index] != group_mark : !is_digit) return false;
  }
  return whole.size() > 4 && (fraction.empty() || parse_count(fraction));
}

void append_ungrouped(std::string& text, std::string_view line, char decimal_mark) {
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view word = rest.substr(0, std::max<std::size_t>(rest.find_first_of(" \t;|\""), 1));
    // A whole line such as 100,200,300 is a row.
    const bool is_grouped = word != trimmed(line) && is_grouped_number(word, decimal_mark, group_mark);
    std::ranges::copy_if(word, std::back_inserter(text),
                         [&](char mark) { return !is_grouped || mark != group_mark; });
    rest.remove_prefix(word.size());
  }
}

}  // namespace

std::optional<std::string> with_plain_numbers(std::string_view contents, char decimal_mark) {
  TextLines lines(contents);
  const bool is_bracketed = has_bracketed_rows(lines);
  if (!is_bracketed && decimal_mark == 0) return std::nullopt;
  std::string text;
  text.reserve(contents.size() + 1);
  while (const auto line = lines.next()) {
    const bool has_brackets = is_bracketed && trimmed(*line).find_first_of("([{)]}") == 0;
    const std::string_view row = has_brackets ? without_brackets(*line) : *line;
    if (decimal_mark == 0) {
      text += row;
    } else {
      append_ungrouped(text, row, decimal_mark);
    }
    text += '\n';
  }
  return text;
}

}  // namespace urchin::cloud
