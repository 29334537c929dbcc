// Esri's ASCII grid: a few lines of keywords, and then heights from the north-west corner, row by row.

#include <cmath>
#include <limits>
#include <map>

#include "core/cloud/formats/codecs.hpp"
#include "core/io/numbers.hpp"

namespace urchin::cloud {
namespace {

using GridHeader = std::map<std::string, double>;

std::optional<double> grid_number(std::string_view word) {
  const auto number = parse_number(word);
  return number ? number : parse_number(word, ',');
}

GridHeader take_grid_header(TextLines& lines) {
  GridHeader header;
  for (TextLines ahead = lines; auto line = ahead.next_content(); lines = ahead) {
    const std::string key = lower_case(take_word(*line));
    if (grid_number(key)) break;
    const auto value = grid_number(trimmed(*line));
    if (!value) ahead.fail("expected a number after the grid's " + excerpt(key));
    header[key] = *value;
  }
  return header;
}

/// The value of the first of the two keys that the header has.
double grid_value(const GridHeader& header, const std::string& key, const std::string& other = {}) {
  const auto entry = header.contains(key) ? header.find(key) : header.find(other);
  if (entry == header.end() || !std::isfinite(entry->second))
    throw Error("the Esri grid's header has no " + key);
  return entry->second;
}

std::size_t grid_count(const GridHeader& header, const std::string& key) {
  const double count = grid_value(header, key);
  if (count < 1 || count > most_points || count != std::floor(count))
    throw Error("the Esri grid's " + key + " is " + number_text(count));
  return static_cast<std::size_t>(count);
}

}  // namespace

bool is_esri_grid(std::string_view contents) {
  const std::vector<std::string_view> first =
      words(TextLines(contents.substr(0, 256)).next_content().value_or(""));
  return first.size() == 2 && (lower_case(first[0]) == "ncols" || lower_case(first[0]) == "nrows");
}

PointCloud read_esri_grid(const Input& input) {
  TextLines lines(input.contents);
  const GridHeader header = take_grid_header(lines);
  const std::size_t width = grid_count(header, "ncols");
  const std::size_t height = grid_count(header, "nrows");
  const std::size_t cells = width * height;
  require_point_count(cells);
  if (cells > (lines.rest().size() + 1) / 2) fail_promise(cells, words(lines.rest()).size());
  const double step_x = grid_value(header, "cellsize", "dx");
  const double step_y = grid_value(header, "cellsize", "dy");
  const double west =
      grid_value(header, "xllcorner", "xllcenter") + (header.contains("xllcorner") ? step_x / 2 : 0);
  const double south =
      grid_value(header, "yllcorner", "yllcenter") + (header.contains("yllcorner") ? step_y / 2 : 0);
  const auto no_data = header.find("nodata_value");

  std::vector<Field> fields = fields_named(position_names, ScalarType::float64);
  static_cast<void>(allocate_columns(fields, cells));
  std::size_t cell = 0;
  while (auto line = lines.next_content()) {
    input.progress.advance(cell, cells);
    for (std::string_view word = take_word(*line); !word.empty(); word = take_word(*line), ++cell) {
      if (cell == cells) lines.fail("more heights than the grid's " + counted(cells, "cell"));
      const auto z = grid_number(word);
      if (!z) lines.fail(excerpt(word) + " is not a height");
      const std::size_t rows_below = height - 1 - cell / width;
      fields[0].set(cell, west + static_cast<double>(cell % width) * step_x);
      fields[1].set(cell, south + static_cast<double>(rows_below) * step_y);
      fields[2].set(cell, no_data != header.end() && *z == no_data->second
                              ? std::numeric_limits<double>::quiet_NaN()
                              : *z);
    }
  }
  if (cell < cells) fail_promise(cells, cell);
  input.notes.emplace_back("The input is an Esri grid, and each cell is read as a point at its centre.");
  return cloud_from_fields(std::move(fields), cells);
}

}  // namespace urchin::cloud
