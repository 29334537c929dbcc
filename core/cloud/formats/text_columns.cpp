#include "core/cloud/formats/text_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <tbb/parallel_for_each.h>

#include "core/cloud/point_cloud.hpp"
#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

struct Alias {
  std::string_view spelling;
  std::string_view name;
};

/// In order of preference. One is used only where no column has the name yet: "height" beside "z"
/// is some other quantity.
constexpr std::array<Alias, 30> axis_aliases{{
    {"x", "x"},        {"y", "y"},         {"z", "z"},       {"points:0", "x"},  {"points:1", "y"},
    {"points:2", "z"}, {"posx", "x"},      {"posy", "y"},    {"posz", "z"},      {"pointx", "x"},
    {"pointy", "y"},   {"pointz", "z"},    {"easting", "x"}, {"northing", "y"},  {"east", "x"},
    {"north", "y"},    {"elevation", "z"}, {"elev", "z"},    {"height", "z"},    {"altitude", "z"},
    {"e", "x"},        {"n", "y"},         {"h", "z"},       {"longitude", "x"}, {"latitude", "y"},
    {"lon", "x"},      {"long", "x"},      {"lng", "x"},     {"lat", "y"},       {"alt", "z"},
}};

constexpr std::string_view advice = "; say what the columns hold, as with --columns x,y,z";

bool is_one_of(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// A column of the sample is text if it holds a word; without a title, only if it holds no number.
TextColumn column_by_sample(const TextLayout& layout, std::size_t index, std::string name) {
  if (is_one_of(position_names, name)) return {std::move(name), ColumnKind::coordinate};
  std::size_t words = 0;
  std::size_t numbers = 0;
  bool any_long = false;
  bool all_signed = true;
  bool all_unsigned = true;
  for (const auto& row : layout.sample) {
    const std::string_view cell = row[index];
    std::uint64_t scratch = 0;
    all_signed = all_signed && parse_value(ScalarType::int64, cell, &scratch);
    all_unsigned = all_unsigned && parse_value(ScalarType::uint64, cell, &scratch);
    any_long = any_long || (cell.size() > 15 && parse_count(cell.substr(1)));
    // With the other decimal mark it is still meant as a number, and an error to report.
    if (!is_missing(cell)) ++(parse_number(cell) || parse_number(cell, ',') ? numbers : words);
  }
  if (words > numbers ||
      (words > 0 && !name.empty() && !is_one_of(normal_names, name) && 10 * words > numbers)) {
    return {std::move(name), ColumnKind::text};
  }
  // Doubles would round such identifiers and timestamps.
  if (any_long && (all_signed || all_unsigned))
    return {std::move(name), ColumnKind::number, all_signed ? ScalarType::int64 : ScalarType::uint64};
  return {std::move(name), ColumnKind::number};
}

std::string repeated_name(const std::vector<TextColumn>& columns) {
  std::set<std::string_view> seen;
  for (const TextColumn& column : columns) {
    if (column.kind != ColumnKind::skipped && !seen.insert(column.name).second)
      return "two columns are called " + excerpt(column.name);
  }
  return {};
}

std::string missing_axis(const std::vector<TextColumn>& columns) {
  for (const std::string_view axis : position_names) {
    if (std::ranges::find(columns, axis, &TextColumn::name) == columns.end())
      return "no column is called " + std::string(axis);
  }
  return {};
}

ColumnGuess guess_from_titles(const TextLayout& layout) {
  std::vector<std::string> names = layout.titles;
  names.resize(layout.columns);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string spelling = spelling_of(names[index]);
    if (is_one_of(position_names, spelling) || is_one_of(normal_names, spelling) ||
        is_one_of(colour_names, spelling))
      names[index] = spelling;
    if (names[index].empty()) names[index] = "column" + std::to_string(index + 1);
  }
  for (const Alias& alias : axis_aliases) {
    const auto match = std::ranges::find(names, alias.spelling, spelling_of);
    if (match != names.end() && std::ranges::find(names, alias.name) == names.end()) *match = alias.name;
  }
  for (const auto& channels : {std::array{"r", "g", "b"}, std::array{"rf", "gf", "bf"}}) {
    const auto found = std::ranges::search(names, channels, {}, spelling_of);
    if (!found.empty() && std::ranges::find(names, "red") == names.end())
      std::ranges::copy(colour_names, found.begin());
  }

  ColumnGuess guess;
  for (std::size_t index = 0; index < names.size(); ++index)
    guess.columns.push_back(column_by_sample(layout, index, names[index]));
  guess.doubt = layout.titles.size() == layout.columns ? missing_axis(guess.columns)
                                                       : "it has " + counted(layout.titles.size(), "title") +
                                                             " for " + counted(layout.columns, "column");
  if (guess.doubt.empty()) guess.doubt = repeated_name(guess.columns);
  if (guess.doubt.empty() && layout.titles_are_doubtful)
    guess.doubt = "this comment may be the titles, and then x, y and z are not the first three columns";
  if (!guess.doubt.empty()) guess.doubt = layout.title_line + ": " + guess.doubt + std::string(advice);
  return guess;
}

/// 1, 2, 3, ... as surveyors number their points; or any whole numbers that do not repeat, before three
/// columns that have decimals.
bool numbers_rows(const TextLayout& layout, std::span<const std::size_t> numeric) {
  std::vector<std::size_t> numbers;
  for (const auto& row : layout.sample) {
    const auto number = parse_count(row[numeric[0]]);
    if (!number) return false;
    numbers.push_back(*number);
  }
  const auto has_decimals = [&layout](std::size_t index) {
    return std::ranges::any_of(layout.sample, [&](const auto& row) {
      return row[index].find(layout.decimal_mark) != std::string_view::npos;
    });
  };
  const bool counts = std::ranges::adjacent_find(
                          numbers, [](std::size_t a, std::size_t b) { return b != a + 1; }) == numbers.end();
  if (counts && numbers.size() >= 3) return true;
  // A point that was measured twice has its number twice.
  const bool are_distinct = 10 * std::set(numbers.begin(), numbers.end()).size() >= 9 * numbers.size();
  // x may be whole in a small file that was typed, and then a unit normal may follow y and z.
  const bool is_point_and_normal = numeric.size() == 6 && numbers.size() < 16;
  return numbers.size() >= 2 && are_distinct && !is_point_and_normal &&
         std::ranges::all_of(numeric.subspan(1, 3), has_decimals);
}

/// A number with something stuck to it, such as "1.5m", "x=1.5" or "52.8)".
bool is_decorated_number(std::string_view cell) {
  cell.remove_prefix(cell.find('=') + 1);
  cell.remove_prefix(std::min(cell.find_first_not_of("([{<"), cell.size()));
  cell = cell.substr(0, cell.find_last_of("0123456789") + 1);
  return cell.find_first_of(".,") != std::string_view::npos &&
         (parse_number(cell) || parse_number(cell, ','));
}

/// Empty unless a column of text lies where it may have been meant as x, y or z.
std::string doubt_about_text(const TextLayout& layout, std::span<const TextColumn> columns,
                             std::span<const std::size_t> numeric) {
  for (std::size_t index = 0; index < numeric[2]; ++index) {
    const std::string_view cell = layout.sample[0][index];
    if (columns[index].kind == ColumnKind::text && (index > numeric[0] || is_decorated_number(cell)))
      return excerpt(cell) + " in column " + std::to_string(index + 1) +
             " is not a plain number, so it is not clear which are x, y and z";
  }
  return {};
}

ColumnGuess guess_without_titles(const TextLayout& layout, bool is_pts) {
  ColumnGuess guess;
  std::vector<std::size_t> numeric;
  for (std::size_t index = 0; index < layout.columns; ++index) {
    guess.columns.push_back(column_by_sample(layout, index, layout.has_index && index == 0 ? "id" : ""));
    if (guess.columns.back().kind == ColumnKind::number && guess.columns.back().name.empty())
      numeric.push_back(index);
  }
  const std::string first_line = "line " + std::to_string(layout.body.number() + 1) + ": ";
  if (numeric.size() > 3 && !is_pts && !layout.has_index && numbers_rows(layout, numeric)) {
    guess.doubt = first_line + "column " + std::to_string(numeric[0] + 1) +
                  " has a whole number for each row, so it may be x or a point's number" +
                  std::string(advice);
    guess.columns[numeric[0]].name = "id";
    numeric.erase(numeric.begin());
  }
  if (guess.doubt.empty() && numeric.size() >= 3) {
    const std::string doubt = doubt_about_text(layout, guess.columns, numeric);
    if (!doubt.empty()) guess.doubt = first_line + doubt + std::string(advice);
  }
  if (numeric.size() < 3) guess.doubt = first_line + "fewer than three columns hold numbers";
  for (std::size_t axis = 0; axis < std::min<std::size_t>(numeric.size(), 3); ++axis) {
    guess.columns[numeric[axis]] = {std::string(position_names[axis]), ColumnKind::coordinate};
  }
  if (is_pts && layout.columns % 3 == 1 && guess.columns[3].name.empty()) guess.columns[3].name = "intensity";
  return guess;
}

/// Zero and NaN stand for a missing normal; text with two decimals is off by up to 2%.
bool hold_unit_vectors(std::span<const Field> fields) {
  if (std::ranges::any_of(fields, [](const Field& field) { return field.list || !field.name.empty(); }))
    return false;
  bool any = false;
  for (std::size_t row = 0; row < fields[0].value_count(); ++row) {
    double square = 0;
    for (const Field& field : fields) square += field.at(row) * field.at(row);
    if (square == 0 || std::isnan(square)) continue;
    if (std::abs(square - 1) > 0.02) return false;
    any = true;
  }
  return any;
}

bool is_opaque(const Field& alpha) {
  for (std::size_t row = 0; row < alpha.value_count(); ++row) {
    if (alpha.at(row) != 255) return false;
  }
  return true;
}

}  // namespace

std::string_view axis_of_title(std::string_view title) {
  const auto* const alias = std::ranges::find(axis_aliases, spelling_of(title), &Alias::spelling);
  return alias == axis_aliases.end() ? "" : alias->name;
}

bool names_an_axis(std::string_view title) { return !axis_of_title(title).empty(); }

Units units_of_titles(const std::array<std::string, 3>& titles) {
  Units units;
  for (std::size_t axis = 0; axis < units.size(); ++axis) {
    const std::string_view title = titles.at(axis);
    std::string_view unit = title.substr(std::min(title.find_first_of("(["), title.size()));
    unit = unit.empty() ? unit : unit.substr(1, unit.find_first_of(")]") - 1);
    const bool is_geographic = names_an_axis(title) && spelling_of(title).starts_with('l');
    if (is_geographic) unit = axis_of_title(title) == position_names.at(axis) ? "degree" : "";
    units.at(axis) = unit_called(unit).value_or(Unit());
  }
  return are_possible(units) ? units : Units();
}

ColumnGuess guess_columns(const TextLayout& layout, bool is_pts) {
  return layout.titles.empty() ? guess_without_titles(layout, is_pts) : guess_from_titles(layout);
}

std::vector<TextColumn> given_columns(const TextLayout& layout, std::span<const std::string> names) {
  const bool leaves_rest = !names.empty() && names.back() == rest_of_row;
  if (leaves_rest) names = names.first(names.size() - 1);
  if (leaves_rest ? names.size() > layout.columns : names.size() != layout.columns) {
    throw Error(counted(names.size(), "name") + " for " + counted(layout.columns, "column") +
                "; give _ for a column to leave out, or end with ... to leave out the rest");
  }
  constexpr std::string_view text_suffix = ":text";
  std::vector<TextColumn> columns;
  for (const std::string& given : names) {
    const std::string name(trimmed(given));
    const std::string lower = lower_case(name);
    if (name.empty() || name == "_") {
      columns.push_back({"_", ColumnKind::skipped});
    } else if (name.size() > text_suffix.size() && name.ends_with(text_suffix)) {
      columns.push_back({name.substr(0, name.size() - text_suffix.size()), ColumnKind::text});
    } else {
      columns.push_back(
          column_by_sample(layout, columns.size(), is_one_of(position_names, lower) ? lower : name));
    }
  }
  for (const std::string& fault : {missing_axis(columns), repeated_name(columns)}) {
    if (!fault.empty()) throw Error("in the given columns, " + fault);
  }
  return columns;
}

void name_by_content(std::span<Field> fields) {
  const auto name_three = [&fields](std::size_t first, std::span<const std::string_view> names) {
    for (std::size_t index = 0; index < 3; ++index) fields[first + index].name = names[index];
  };
  for (std::size_t first = 3; first + 3 <= fields.size(); ++first) {
    if (!hold_unit_vectors(fields.subspan(first, 3))) continue;
    name_three(first, normal_names);
    break;
  }

  std::vector<std::size_t> rest;
  for (std::size_t index = 0; index < fields.size(); ++index) {
    if (!fields[index].name.empty()) continue;
    fields[index].name = "column" + std::to_string(index + 1);
    if (!fields[index].list) rest.push_back(index);
  }
  const auto holds_bytes = [&fields](std::size_t index) { return fields[index].fits(ScalarType::uint8); };
  if (rest.size() < 3 || rest.back() - rest.front() >= rest.size() || !std::ranges::all_of(rest, holds_bytes))
    return;
  if (rest.size() == 4 && is_opaque(fields[rest[3]])) {
    fields[rest[3]].name = "alpha";
    rest.pop_back();
  }
  if (rest.size() == 3) name_three(rest[0], colour_names);
}

void narrow_whole_fields(std::span<Field> fields) {
  const auto is_colour = [](const Field& field) {
    return is_one_of(colour_names, field.name) && !field.list;
  };
  const auto colours_fit = [&](ScalarType type) {
    return std::ranges::all_of(fields,
                               [&](const Field& field) { return !is_colour(field) || field.fits(type); });
  };
  const bool are_bytes = colours_fit(ScalarType::uint8);
  const bool are_whole = are_bytes || colours_fit(ScalarType::int32);
  tbb::parallel_for_each(fields, [&](Field& field) {
    if (field.type != ScalarType::float64 || is_one_of(position_names, field.name) ||
        is_one_of(normal_names, field.name))
      return;
    if (is_colour(field) ? are_bytes : field.name == "alpha" && are_bytes && field.fits(ScalarType::uint8)) {
      field = field.converted(ScalarType::uint8);
    } else if (is_colour(field) ? are_whole : field.fits(ScalarType::int32)) {
      field = field.converted(ScalarType::int32);
    }
  });
}

}  // namespace urchin::cloud
