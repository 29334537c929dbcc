#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/cloud/formats/text_layout.hpp"
#include "core/cloud/units.hpp"
#include "core/table.hpp"

// What the columns of a text file mean.

namespace urchin::cloud {

enum class ColumnKind : std::uint8_t { coordinate, number, text, skipped };

struct TextColumn {
  std::string name;  ///< Empty until `name_by_content` for a column with no title.
  ColumnKind kind = ColumnKind::number;
  ScalarType type = ScalarType::float64;
};

/// Whether a title such as "X", "Easting (m)" or "Points:0" is a coordinate's.
[[nodiscard]] bool names_an_axis(std::string_view title);

/// "x", "y" or "z" for such a title; else empty.
[[nodiscard]] std::string_view axis_of_title(std::string_view title);

/// Those that the titles of x, y and z give, as in "Z (mm)" or "Latitude".
[[nodiscard]] Units units_of_titles(const std::array<std::string, 3>& titles);

/// The best guess, and why it is not safe to act on; `doubt` is empty when it is.
struct ColumnGuess {
  std::vector<TextColumn> columns;
  std::string doubt;
};

[[nodiscard]] ColumnGuess guess_columns(const TextLayout& layout, bool is_pts);

/// As the last of the given columns: whatever else a row holds.
inline constexpr std::string_view rest_of_row = "...";

/// The columns as the user names them; see ReadOptions::columns.
[[nodiscard]] std::vector<TextColumn> given_columns(const TextLayout& layout,
                                                    std::span<const std::string> names);

/// Names the fields that have no name. Three in a row that hold unit vectors are normals, and if
/// just three others remain and hold bytes, they are a colour, as they are before a column of 255s. The rest
/// become column4, column5...
void name_by_content(std::span<Field> fields);

/// Turns each field of doubles that are all whole into integers, and colours into bytes if all three fit.
/// Positions and normals stay double.
void narrow_whole_fields(std::span<Field> fields);

}  // namespace urchin::cloud
