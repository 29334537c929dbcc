#include "core/cloud/xyz_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/cloud/point_cloud.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

constexpr std::array<std::string_view, 3> colour_names{"red", "green", "blue"};

struct Alias {
  std::string_view spelling;
  std::string_view name;
};

/// Used only where no column has the name itself: "height" beside "z" is some other quantity.
constexpr std::array<Alias, 8> aliases{{{"easting", "x"},
                                        {"northing", "y"},
                                        {"elevation", "z"},
                                        {"height", "z"},
                                        {"altitude", "z"},
                                        {"normalx", "nx"},
                                        {"normaly", "ny"},
                                        {"normalz", "nz"}}};

bool is_one_of(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

/// A title without its unit, letter case and punctuation.
std::string spelling_of(std::string_view title) {
  std::string spelling = lower_case(title.substr(0, title.find_first_of("([")));
  std::erase_if(spelling, [](char character) { return is_blank(character) || character == '_'; });
  return spelling;
}

bool all_fit(const Field& column, ScalarType type) {
  for (std::size_t row = 0; row < column.value_count(); ++row) {
    if (!fits_integer(type, column.at(row))) return false;
  }
  return true;
}

/// Zero and NaN stand for a missing normal; text with two decimals is off by up to 2%.
bool hold_unit_vectors(std::span<const Field> columns) {
  bool any = false;
  for (std::size_t row = 0; row < columns[0].value_count(); ++row) {
    double square = 0;
    for (const Field& column : columns) square += column.at(row) * column.at(row);
    if (square == 0 || std::isnan(square)) continue;
    if (std::abs(square - 1) > 0.02) return false;
    any = true;
  }
  return any;
}

}  // namespace

std::vector<std::string> names_from_titles(std::span<const std::string_view> titles) {
  std::vector<std::string> names;
  for (const std::string_view title : titles) {
    const std::string spelling = spelling_of(title);
    const bool known = is_one_of(position_names, spelling) || is_one_of(normal_names, spelling) ||
                       is_one_of(colour_names, spelling);
    names.push_back(known ? spelling : std::string(title));
    if (title.empty()) names.back() = "column" + std::to_string(names.size());
  }
  const auto has = [&names](std::string_view name) { return std::ranges::find(names, name) != names.end(); };
  for (const Alias& alias : aliases) {
    const auto match = std::ranges::find(names, alias.spelling, spelling_of);
    if (match != names.end() && !has(alias.name)) *match = alias.name;
  }
  if (!std::ranges::all_of(position_names, has)) names.clear();
  return names;
}

void name_by_content(std::span<Field> columns) {
  const auto name_three = [&columns](std::size_t first, std::span<const std::string_view> names) {
    for (std::size_t index = 0; index < 3; ++index) columns[first + index].name = names[index];
  };
  name_three(0, position_names);
  for (std::size_t first = 3; first + 3 <= columns.size(); ++first) {
    if (!hold_unit_vectors(columns.subspan(first, 3))) continue;
    name_three(first, normal_names);
    break;
  }

  std::vector<std::size_t> rest;
  for (std::size_t index = 3; index < columns.size(); ++index) {
    if (!columns[index].name.empty()) continue;
    columns[index].name = "column" + std::to_string(index + 1);
    rest.push_back(index);
  }
  const auto holds_bytes = [&columns](std::size_t index) {
    return all_fit(columns[index], ScalarType::uint8);
  };
  if (rest.size() == 3 && rest[2] == rest[0] + 2 && std::ranges::all_of(rest, holds_bytes)) {
    name_three(rest[0], colour_names);
  }
}

void narrow_if_whole(Field& column) {
  if (is_one_of(position_names, column.name) || is_one_of(normal_names, column.name)) return;
  const bool bytes = is_one_of(colour_names, column.name) && all_fit(column, ScalarType::uint8);
  if (!bytes && !all_fit(column, ScalarType::int32)) return;
  Field narrow =
      Field::unwritten(column.name, bytes ? ScalarType::uint8 : ScalarType::int32, column.value_count());
  for (std::size_t row = 0; row < column.value_count(); ++row) narrow.set(row, column.at(row));
  column = std::move(narrow);
}

}  // namespace urchin::cloud
