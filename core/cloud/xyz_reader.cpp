#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <utility>

#include "core/cloud/xyz.hpp"
#include "core/cloud/xyz_columns.hpp"
#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_lines.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

using Cells = std::vector<std::string_view>;

/// A space stands for any run of spaces and tabs. Commas come last, because "1,5 2,5 3,5" is three numbers.
constexpr std::array separators{';', '\t', ' ', ','};
constexpr std::size_t most_columns = 4096;

std::string_view unquoted(std::string_view cell) {
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

/// Splits a line at separators outside quotes. Empty cells at its end are no cells.
void split(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  bool in_quotes = false;
  std::size_t begin = 0;
  for (std::size_t end = 0; end <= line.size() && cells.size() <= most_columns; ++end) {
    if (end < line.size()) {
      const char character = line[end];
      if (character == '"') in_quotes = !in_quotes;
      if (in_quotes || !(separator == ' ' ? is_blank(character) : character == separator)) continue;
    }
    if (end > begin || separator != ' ') cells.push_back(unquoted(trimmed(line.substr(begin, end - begin))));
    begin = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

/// A comma is a decimal mark only between digits, or "1, 2, 3" would pass for "1. 2. 3".
std::optional<double> parse_with_comma(std::string_view cell) {
  return cell.starts_with(',') || cell.ends_with(',') ? std::nullopt : parse_number(cell, ',');
}

bool is_number(std::string_view cell) { return parse_number(cell) || parse_with_comma(cell); }
bool is_comment(std::string_view line) { return line.starts_with('#') || line.starts_with("//"); }
bool is_empty_row(std::string_view line) { return line.find_first_not_of(" \t,;") == std::string_view::npos; }

/// The separator that finds the most numbers in `line`; nothing when the line is prose or titles.
/// A line that starts with a number counts as data, so that a damaged first row is not skipped.
std::optional<char> separator_of(std::string_view line) {
  std::optional<char> best;
  std::pair<bool, std::ptrdiff_t> best_score{false, 0};
  Cells cells;
  for (const char separator : separators) {
    split(line, separator, cells);
    const std::ptrdiff_t numbers = std::ranges::count_if(cells, is_number);
    if (numbers == 0 || (!is_number(cells.front()) && 2 * numbers <= std::ssize(cells))) continue;
    const std::pair score{numbers >= 3 && numbers == std::ssize(cells), numbers};
    if (score <= best_score) continue;
    best = separator;
    best_score = score;
    if (score.first) break;
  }
  return best;
}

class XyzReader {
 public:
  explicit XyzReader(std::string_view contents) : lines_(contents) {}

  PointCloud read(const Progress& progress, Notes& notes) {
    PointCloud cloud;
    while (const auto text = lines_.next()) {
      const std::string_view line = trimmed(*text);
      if (is_empty_row(line) || (columns_.empty() ? !begins_table(line, notes) : is_comment(line))) continue;
      if (cloud.points.rows++ % 16384 == 0) progress.advance(lines_.position(), lines_.size());
      read_row(line);
    }
    if (columns_.empty()) throw Error("no line holds the three numbers of a point");

    if (columns_.front().name.empty()) name_by_content(columns_);
    for (Field& column : columns_) {
      progress.throw_if_cancelled();
      narrow_if_whole(column);
      cloud.points.add(std::move(column));
    }
    return cloud;
  }

 private:
  /// Takes a line above the table, or sets the columns up from the table's first row.
  bool begins_table(std::string_view line, Notes& notes) {
    if (line.find('\0') != std::string_view::npos)
      lines_.fail("this is binary data or UTF-16, not plain text");
    const std::optional<char> separator = is_comment(line) ? std::nullopt : separator_of(line);
    if (!separator) {
      preamble_.push_back(line);
      return false;
    }
    // Tabs and spaces often mix in files that line their columns up.
    separator_ = *separator == '\t' ? ' ' : *separator;
    split(line, separator_, cells_);
    if (cells_.size() < 3) lines_.fail("a point needs three numbers, but the line is " + excerpt(line));
    if (cells_.size() > most_columns) lines_.fail("more than " + counted(most_columns, "column"));
    columns_.assign(cells_.size(), Field{.name = "", .type = ScalarType::float64});
    read_preamble(notes);
    return true;
  }

  void read_preamble(Notes& notes) {
    for (const std::string_view line : std::views::reverse(preamble_)) {
      const bool has_titles = !columns_.front().name.empty();
      if ((!has_titles && take_titles(line)) || is_comment(line)) continue;
      notes.push_back("The line " + excerpt(line) + " above the points was skipped.");
    }
  }

  /// Names the columns if `line` holds their titles. Throws for titles that cannot be followed.
  bool take_titles(std::string_view line) {
    const std::string_view text = line.substr(std::min(line.find_first_not_of("#/"), line.size()));
    std::size_t titles_found = 0;
    Cells titles;
    for (const char separator : separators) {
      split(text, separator, titles);
      const std::vector<std::string> names = names_from_titles(titles);
      if (names.empty()) continue;
      titles_found = names.size();
      if (titles_found != columns_.size()) continue;
      for (std::size_t index = 0; index < names.size(); ++index) {
        if (std::ranges::count(names, names[index]) > 1)
          throw Error("two columns are called " + excerpt(names[index]));
        columns_[index].name = names[index];
      }
      return true;
    }
    if (is_comment(line)) return false;
    if (titles_found > 0) {
      lines_.fail(counted(columns_.size(), "value") + " under the " + grouped(titles_found) + " titles " +
                  excerpt(line));
    }
    split(text, separator_, titles);
    if (titles.size() == columns_.size() && line.data() == preamble_.back().data()) {
      throw Error("the titles " + excerpt(line) +
                  " do not say which columns are x, y and z; rename them, "
                  "or start the line with # to take the first three");
    }
    return false;
  }

  void read_row(std::string_view line) {
    split(line, separator_, cells_);
    if (cells_.size() != columns_.size()) {
      lines_.fail(counted(cells_.size(), "value") + " where the first row has " + grouped(columns_.size()) +
                  ": " + excerpt(line));
    }
    for (std::size_t index = 0; index < cells_.size(); ++index) columns_[index].push_back(number_in(index));
  }

  double number_in(std::size_t column) {
    const std::string_view cell = cells_[column];
    std::optional<double> number = parse_number(cell);
    if (number) {
      seen_point_ = seen_point_ || cell.find('.') != std::string_view::npos;
    } else {
      number = parse_with_comma(cell);
      if (!number)
        lines_.fail(excerpt(cell) + " in column " + std::to_string(column + 1) + " is not a number");
      seen_comma_ = true;
    }
    // One of the two then groups thousands, and nothing says which.
    if (seen_point_ && seen_comma_)
      lines_.fail("with " + excerpt(cell) + ", numbers have both points and commas in them");
    return *number;
  }

  TextLines lines_;
  std::vector<std::string_view> preamble_;
  std::vector<Field> columns_;
  Cells cells_;
  char separator_ = ' ';
  bool seen_point_ = false;
  bool seen_comma_ = false;
};

}  // namespace

PointCloud read_xyz(std::string_view contents, const Progress& progress, Notes& notes) {
  return XyzReader(contents).read(progress, notes);
}

}  // namespace urchin::cloud
