#include "core/cloud/formats/text_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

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
constexpr std::array<Alias, 23> axis_aliases{{
    {"x", "x"},        {"y", "y"},         {"z", "z"},       {"points:0", "x"}, {"points:1", "y"},
    {"points:2", "z"}, {"posx", "x"},      {"posy", "y"},    {"posz", "z"},     {"pointx", "x"},
    {"pointy", "y"},   {"pointz", "z"},    {"easting", "x"}, {"northing", "y"}, {"east", "x"},
    {"north", "y"},    {"elevation", "z"}, {"elev", "z"},    {"height", "z"},   {"altitude", "z"},
    {"e", "x"},        {"n", "y"},         {"h", "z"},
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
  const auto letters = std::ranges::search(names, std::array{"r", "g", "b"}, {}, spelling_of);
  if (!letters.empty() && std::ranges::find(names, "red") == names.end())
    std::ranges::copy(colour_names, letters.begin());

  ColumnGuess guess;
  for (std::size_t index = 0; index < names.size(); ++index)
    guess.columns.push_back(column_by_sample(layout, index, names[index]));
  guess.doubt = layout.titles.size() == layout.columns ? missing_axis(guess.columns)
                                                       : "it has " + counted(layout.titles.size(), "title") +
                                                             " for " + counted(layout.columns, "column");
  if (guess.doubt.empty()) guess.doubt = repeated_name(guess.columns);
  if (!guess.doubt.empty()) guess.doubt = layout.title_line + ": " + guess.doubt + std::string(advice);
  return guess;
}

/// 1, 2, 3, ... as surveyors number their points.
bool counts_rows(const TextLayout& layout, std::size_t index) {
  const auto first = parse_count(layout.sample[0][index]);
  for (std::size_t row = 0; row < layout.sample.size(); ++row) {
    if (!first || parse_count(layout.sample[row][index]) != *first + row) return false;
  }
  return layout.sample.size() >= 3;
}

ColumnGuess guess_without_titles(const TextLayout& layout, bool is_pts) {
  ColumnGuess guess;
  std::vector<std::size_t> numeric;
  for (std::size_t index = 0; index < layout.columns; ++index) {
    guess.columns.push_back(column_by_sample(layout, index, ""));
    if (guess.columns.back().kind == ColumnKind::number) numeric.push_back(index);
  }
  const std::string first_line = "line " + std::to_string(layout.body.number() + 1) + ": ";
  if (numeric.size() > 3 && !is_pts && counts_rows(layout, numeric[0])) {
    guess.doubt = first_line + "column " + std::to_string(numeric[0] + 1) +
                  " counts up by one, so it may be x or a point's number" + std::string(advice);
    guess.columns[numeric[0]].name = "id";
    numeric.erase(numeric.begin());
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

bool names_an_axis(std::string_view title) {
  return std::ranges::find(axis_aliases, spelling_of(title), &Alias::spelling) != axis_aliases.end();
}

ColumnGuess guess_columns(const TextLayout& layout, bool is_pts) {
  return layout.titles.empty() ? guess_without_titles(layout, is_pts) : guess_from_titles(layout);
}

std::vector<TextColumn> given_columns(const TextLayout& layout, std::span<const std::string> names) {
  if (names.size() != layout.columns) {
    throw Error(counted(names.size(), "name") + " for " + counted(layout.columns, "column") +
                "; give _ for a column to leave out");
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

void narrow_if_whole(Field& field) {
  if (field.type != ScalarType::float64 || is_one_of(position_names, field.name) ||
      is_one_of(normal_names, field.name))
    return;
  if ((is_one_of(colour_names, field.name) || field.name == "alpha") && field.fits(ScalarType::uint8)) {
    field = field.converted(ScalarType::uint8);
  } else if (field.fits(ScalarType::int32)) {
    field = field.converted(ScalarType::int32);
  }
}

}  // namespace urchin::cloud
