#include "core/cloud/formats/text_layout.hpp"

#include <algorithm>
#include <array>

#include "core/cloud/formats/text_columns.hpp"
#include "core/cloud/formats/text_titles.hpp"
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

/// "1,250" may well mean a thousand and more, if no cell's comma must be a decimal mark, and either commas
/// also separate the cells, or whole numbers stand in the same column.
std::string doubt_about_thousands(const TextLayout& layout) {
  std::string_view doubtful;
  std::vector<bool> has_comma(layout.columns);
  std::vector<bool> has_whole(layout.columns);
  for (const Cells& row : layout.sample) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string_view digits = row[column].substr(row[column].starts_with('-') ? 1 : 0);
      if (parse_count(digits) > 0U) has_whole[column] = true;
      if (!is_comma_number(row[column])) continue;
      if (digits.starts_with('0') || digits.find(',') > 3 || digits.size() - digits.find(',') != 4) return {};
      doubtful = row[column];
      has_comma[column] = true;
    }
  }
  bool is_mixed = false;
  for (std::size_t column = 0; column < layout.columns; ++column)
    is_mixed = is_mixed || (has_whole[column] && (has_comma[column] || layout.columns == 3));
  if (doubtful.empty() || (layout.separator != ',' && !is_mixed)) return {};
  return "from line " + std::to_string(layout.body.number() + 1) + ": the comma in " + excerpt(doubtful) +
         " may mark decimals or thousands; say what the decimal mark is, with --decimal point or --decimal "
         "comma";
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

/// pandas calls columns that have no names 0, 1, 2, and leaves a gap above its index. Without that gap, it
/// is a point unless every later row has decimals.
bool are_default_titles(const TextLayout& layout, std::span<const std::string_view> rows) {
  const Cells first = cells_of(rows[0], layout.separator);
  const std::size_t start = first[0].empty() ? 1 : 0;
  for (std::size_t index = start; index < first.size(); ++index) {
    if (first[index] != std::to_string(index - start)) return false;
  }
  const auto has_decimals = [&layout](std::string_view row) {
    const Cells cells = cells_of(row, layout.separator);
    return std::ranges::count_if(cells, [](std::string_view cell) {
             return cell.find_first_of(".,") != std::string_view::npos;
           }) >= 3;
  };
  return rows.size() > 1 && layout.separator != ' ' &&
         (start == 1 || std::ranges::all_of(rows.subspan(1), has_decimals));
}

/// Raster formats that would pass for a table with a few lines above it.
void refuse_grid(std::span<const PreambleLine> preamble) {
  const std::string first = preamble.empty() ? "" : lower_case(preamble.front().text);
  if (first.starts_with("dsaa") || first.starts_with("north:"))
    throw Error(std::string("this is a ") + (first.starts_with("dsaa") ? "Surfer" : "GRASS") +
                " grid, and not a list of points; save it as XYZ or as an Esri grid");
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

}  // namespace

bool is_comment(std::string_view line) {
  const std::string_view text = trimmed(line);
  return (text.starts_with('#') && !starts_with_sheet_error(text)) || text.starts_with("//") ||
         text.starts_with('%');
}

Cells filled_cells(std::string_view line, char separator) {
  Cells cells = cells_of(line, separator);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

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

TextLayout sniff_layout(std::string_view contents, char decimal_mark, Notes& notes) {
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
    refuse_grid(preamble);
  }

  std::vector<std::string_view> rows = next_rows(layout.body, sample_rows);
  rows.erase(
      std::ranges::find_if(rows, [](std::string_view row) { return parse_count(trimmed(row)).has_value(); }),
      rows.end());
  if (layout.separator == ' ' && needs_tabs(rows)) layout.separator = '\t';
  const bool is_untitled = std::ranges::all_of(preamble, is_comment, &PreambleLine::text);
  if (is_untitled && are_default_titles(layout, rows)) {
    notes.push_back("The first row, " + excerpt(rows[0]) +
                    ", is taken for the titles that pandas writes, and not for a point.");
    layout.has_index = cells_of(rows[0], layout.separator)[0].empty();
    layout.body = lines;
    rows.erase(rows.begin());
  }
  // Separators at the ends of lines make no columns, but a first row may have empty cells, or lack a remark
  // that later rows end in.
  const std::size_t first_width = cells_of(rows[0], layout.separator).size();
  if (first_width > most_fields)
    lines.fail("it has more than the limit of " + counted(most_fields, "column"));
  for (const std::string_view row : rows) {
    layout.sample.push_back(filled_cells(row, layout.separator));
    const Cells& cells = layout.sample.back();
    const std::size_t shared = std::min(cells.size(), first_width);
    const bool ends_in_words =
        cells.size() <= most_fields && (shared == cells.size() || !is_number(cells[shared]));
    layout.columns = std::max(layout.columns, ends_in_words ? cells.size() : shared);
  }
  layout.decimal_mark = decimal_mark != 0 ? decimal_mark : decimal_mark_of(layout);
  read_preamble(preamble, layout, notes);
  if (layout.titles.size() <= first_width) layout.columns = std::max(layout.columns, layout.titles.size());
  for (Cells& row : layout.sample) row.resize(layout.columns);
  if (decimal_mark == 0 && layout.decimal_mark == ',') layout.doubt = doubt_about_thousands(layout);
  return layout;
}

}  // namespace urchin::cloud
