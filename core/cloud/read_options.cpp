#include <algorithm>
#include <array>

#include "core/cloud/formats.hpp"
#include "core/error.hpp"
#include "core/io/cells.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

std::string columns_text(const ReadOptions& options) {
  std::string list;
  for (const std::string& column : options.columns) {
    if (&column != options.columns.data()) list += ',';
    list += column.find_first_of(",\"") == std::string::npos ? column : quoted_cell(column);
  }
  return list;
}

void take_format(ReadOptions& options, std::string_view text) {
  options.format = lower_case(text.substr(text.starts_with('.') ? 1 : 0));
  if (std::ranges::count(readable_extensions(), '.' + options.format) == 0)
    throw Error(excerpt(text) + " is not the extension of a format that Urchin reads, such as laz or csv");
}

void take_units(ReadOptions& options, std::string_view text) {
  static_cast<void>(parse_units(text));
  options.units = text;
}

void take_decimal_mark(ReadOptions& options, std::string_view text) {
  if (text != "point" && text != "comma") throw Error(excerpt(text) + " is neither point nor comma");
  options.decimal_mark = text == "point" ? '.' : ',';
}

std::string decimal_mark_text(const ReadOptions& options) {
  if (options.decimal_mark == 0) return {};
  return options.decimal_mark == '.' ? "point" : "comma";
}

constexpr std::array<ReadOption, 4> all_read_options{{
    {"columns", "LIST",
     "What the columns of a text, .npy or .bin file hold, as in _,x,y,z,code:text; _ leaves one out, and a "
     "last ... the rest",
     [](ReadOptions& options, std::string_view list) { options.set_columns(list); }, columns_text},
    {"units", "LIST",
     "The units of the coordinates, in place of the file's, as in mm, ft,ft,m or degree,degree,m", take_units,
     [](const ReadOptions& options) { return options.units; }},
    {"decimal", "point|comma", "A text file's decimal mark; the other groups thousands", take_decimal_mark,
     decimal_mark_text},
    {"input-format", "EXT", "The input's format, where its name does not say", take_format,
     [](const ReadOptions& options) { return options.format; }},
}};

}  // namespace

void ReadOptions::set_columns(std::string_view list) {
  const auto names = cells_of(list, list.find(',') == std::string_view::npos ? ' ' : ',');
  columns.assign(names.begin(), names.end());
}

std::span<const ReadOption> read_options() { return all_read_options; }

}  // namespace urchin::cloud
