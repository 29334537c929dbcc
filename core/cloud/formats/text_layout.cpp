#include "core/cloud/formats/text_layout.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/cloud/formats/text_columns.hpp"
#include "core/error.hpp"
#include "core/io/cells.hpp"
#include "core/io/numbers.hpp"

namespace urchin::cloud {
namespace {

using Cells = std::vector<std::string_view>;

/// Of those that find equally many numbers, the first wins.
constexpr std::array separators{';', '|', ' ', '\t', ','};
constexpr std::size_t sample_rows = 256;
constexpr std::size_t most_preamble_lines = 1000;

/// A comma is a decimal mark only between digits, or "1, 2, 3" would pass for "1. 2. 3".
bool is_comma_number(std::string_view cell) {
  return cell.find(',') != std::string_view::npos && !cell.starts_with(',') && !cell.ends_with(',') &&
         parse_number(cell, ',');
}

bool is_number(std::string_view cell) { return parse_number(cell) || is_comma_number(cell); }

bool starts_with_sheet_error(std::string_view text) {
  constexpr std::array<std::string_view, 7> errors{"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                                   "#NUM!", "#NAME?",  "#NULL!"};
  return std::ranges::any_of(errors, [text](std::string_view error) { return text.starts_with(error); });
}

bool is_comment(std::string_view line) {
  const std::string_view text = trimmed(line);
  return (text.starts_with('#') && !starts_with_sheet_error(text)) || text.starts_with("//") ||
         text.starts_with('%');
}

/// Without the empty cells at its end.
Cells filled_cells(std::string_view line, char separator) {
  Cells cells = cells_of(line, separator);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::vector<std::string_view> next_rows(TextLines lines, std::size_t most) {
  std::vector<std::string_view> rows;
  while (rows.size() < most) {
    const auto line = lines.next();
    if (!line) break;
    if (!holds_no_row(*line)) rows.push_back(*line);
  }
  return rows;
}

struct Reading {
  char separator = ' ';
  Cells cells;
  std::size_t numbers = 0;
};

Reading best_reading(std::string_view line) {
  Reading best{' ', filled_cells(line, ' '), 0};
  for (const char separator : separators) {
    Cells cells = filled_cells(line, separator);
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_number));
    if (numbers > best.numbers) best = {separator, std::move(cells), numbers};
  }
  return best;
}

/// Whether `line`, which `after` has just returned, is the table's first row and not a title.
bool starts_table(const Reading& reading, std::string_view line, const TextLines& after) {
  const auto next = next_rows(after, 1);
  const auto width = [&reading](std::string_view row) { return cells_of(row, reading.separator).size(); };
  if (reading.numbers >= 3) {
    const bool is_titles = std::ranges::count_if(reading.cells, names_an_axis) >= 3;
    const bool like_next = next.empty() || width(next[0]) == width(line);
    return !is_titles && (like_next || 2 * reading.numbers > reading.cells.size());
  }
  // Passing over a damaged first row as if it were a title would lose a point.
  if (reading.numbers == 2 && reading.cells.size() <= 3)
    after.fail("a point needs three numbers, but the line is " + excerpt(line));
  return false;
}

/// Tabs are blanks like any other, unless cells are empty or hold spaces.
bool needs_tabs(std::span<const std::string_view> rows) {
  const std::size_t tab_cells = cells_of(rows[0], '\t').size();
  const auto even = [tab_cells](std::string_view row) { return cells_of(row, '\t').size() == tab_cells; };
  const auto differs = [rows](std::string_view row) {
    return cells_of(row, ' ').size() != cells_of(rows[0], ' ').size();
  };
  const auto spaced = [](std::string_view row) {
    return std::ranges::any_of(
        cells_of(row, '\t'), [](std::string_view cell) { return cell.find(' ') != std::string_view::npos; });
  };
  const auto numbers = std::ranges::count_if(cells_of(rows[0], '\t'), is_number);
  return std::cmp_equal(best_reading(rows[0]).numbers, numbers) && std::ranges::all_of(rows, even) &&
         (std::ranges::any_of(rows, spaced) || std::ranges::any_of(rows, differs));
}

/// A program that separates cells with commas and writes "1,250" may well mean a thousand and more.
void refuse_possible_thousands(const TextLayout& layout) {
  std::string_view doubtful;
  for (const Cells& row : layout.sample) {
    for (const std::string_view cell : row) {
      if (!is_comma_number(cell)) continue;
      const std::string_view digits = cell.substr(cell.starts_with('-') ? 1 : 0);
      if (digits.starts_with('0') || digits.find(',') > 3 || digits.size() - digits.find(',') != 4) return;
      doubtful = cell;
    }
  }
  throw Error("from line " + std::to_string(layout.body.number() + 1) + ": the comma in " +
              excerpt(doubtful) +
              " may mark decimals or thousands; write such numbers with a point, or with no comma");
}

char decimal_mark_of(const TextLayout& layout) {
  bool has_words = false;
  for (const Cells& row : layout.sample) {
    for (const std::string_view cell : row) {
      if (is_comma_number(cell)) return ',';
      if (cell.find('.') != std::string_view::npos && parse_number(cell)) return '.';
      has_words = has_words || (!is_missing(cell) && !parse_number(cell));
    }
  }
  // The first rows are all whole, so a later one decides.
  const std::string_view rest = layout.body.rest();
  return layout.separator != ',' && !has_words && rest.find(',') < rest.find('.') ? ',' : '.';
}

struct PreambleLine {
  std::string_view text;
  std::size_t number;
};

/// The line's cells, if they name x, y and z; as many as the table has, if any separator gives that.
Cells axis_titles(std::string_view line, const TextLayout& layout) {
  const std::string_view text = line.substr(std::min(line.find_first_not_of("#/% "), line.size()));
  Cells found;
  for (const char separator : {layout.separator, '\t', ';', ',', ' '}) {
    Cells titles = filled_cells(text, separator);
    if (std::ranges::count_if(titles, names_an_axis) < 3) continue;
    if (titles.size() == layout.columns) return titles;
    // A comment may be prose that merely mentions the axes.
    if (found.empty() && !is_comment(line)) found = std::move(titles);
  }
  return found;
}

[[noreturn]] void fail_without_table(std::span<const PreambleLine> lines) {
  const auto attempt = std::ranges::find_if(lines, [](const PreambleLine& line) {
    return !is_comment(line.text) && line.text.find_first_of("0123456789") < 3;
  });
  throw Error("no line near the start holds the three plain numbers of a point" +
              (attempt == lines.end()
                   ? ""
                   : "; line " + std::to_string(attempt->number) + " is " + excerpt(attempt->text)));
}

void read_preamble(std::span<const PreambleLine> preamble, TextLayout& layout, Notes& notes) {
  const auto take_titles = [&layout](const Cells& titles, const PreambleLine& line) {
    for (const std::string_view title : titles) layout.titles.push_back(text_of_cell(title));
    layout.title_line = "line " + std::to_string(line.number);
  };
  std::vector<PreambleLine> skipped;
  for (const PreambleLine& line : std::views::reverse(preamble)) {
    const Cells titles = layout.titles.empty() ? axis_titles(line.text, layout) : Cells();
    const auto count = parse_count(trimmed(line.text));
    if (!titles.empty()) {
      take_titles(titles, line);
    } else if (count && !layout.promised_rows && skipped.empty()) {
      layout.promised_rows = count;
    } else if (!is_comment(line.text) && !lower_case(line.text).starts_with("sep=")) {
      skipped.push_back(line);
    }
  }
  if (layout.titles.empty() && !skipped.empty()) {
    const Cells titles = filled_cells(skipped.front().text, layout.separator);
    if (titles.size() == layout.columns) {
      take_titles(titles, skipped.front());
      skipped.erase(skipped.begin());
    }
  }
  if (!skipped.empty()) {
    notes.push_back("Skipped " + counted(skipped.size(), "line") + " above the points, starting with " +
                    excerpt(skipped.back().text) + ".");
  }
}

}  // namespace

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"\x1a") == std::string_view::npos;
}

bool holds_no_row(std::string_view line) {
  // Most lines start with a digit, a point or a minus, which lie together in ASCII but for the slash.
  if (!line.empty() && line.front() >= '-' && line.front() <= '9' && line.front() != '/') return false;
  return is_empty_row(line) || is_comment(line);
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 6> spellings{"", "na", "n/a", "null", "none", "-"};
  return starts_with_sheet_error(cell) ||
         (cell.size() <= 4 && std::ranges::find(spellings, lower_case(cell)) != spellings.end());
}

TextLayout sniff_layout(std::string_view contents, Notes& notes) {
  TextLines lines(contents);
  TextLayout layout{.body = lines};
  std::vector<PreambleLine> preamble;
  for (std::size_t prose_lines = 0;; layout.body = lines) {
    const auto line = lines.next();
    if (!line || prose_lines == most_preamble_lines) fail_without_table(preamble);
    if (line->find('\0') != std::string_view::npos) lines.fail("this is binary data, not text");
    if (!holds_no_row(*line)) {
      const Reading reading = best_reading(*line);
      layout.separator = reading.separator;
      if (starts_table(reading, *line, lines)) break;
      ++prose_lines;
    }
    if (is_comment(*line) || !holds_no_row(*line)) preamble.push_back({*line, lines.number()});
  }

  std::vector<std::string_view> rows = next_rows(layout.body, sample_rows);
  rows.erase(
      std::ranges::find_if(rows, [](std::string_view row) { return parse_count(trimmed(row)).has_value(); }),
      rows.end());
  if (layout.separator == ' ' && needs_tabs(rows)) layout.separator = '\t';
  // Separators at the ends of lines make no columns, but a first row may have empty cells.
  const std::size_t first_width = cells_of(rows[0], layout.separator).size();
  if (first_width > most_fields)
    lines.fail("it has more than the limit of " + counted(most_fields, "column"));
  for (const std::string_view row : rows) {
    layout.sample.push_back(filled_cells(row, layout.separator));
    layout.columns = std::max(layout.columns, std::min(layout.sample.back().size(), first_width));
  }
  layout.decimal_mark = decimal_mark_of(layout);
  if (layout.separator == ',' && layout.decimal_mark == ',') refuse_possible_thousands(layout);
  read_preamble(preamble, layout, notes);
  if (layout.titles.size() <= first_width) layout.columns = std::max(layout.columns, layout.titles.size());
  for (Cells& row : layout.sample) row.resize(layout.columns);
  return layout;
}

}  // namespace urchin::cloud
