#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/table.hpp"

// What the columns of a text file mean.

namespace urchin::cloud {

/// The field names for a row of column titles: "Easting (m)" becomes x, "NormalX" nx, and unknown
/// titles stay as they are. Empty unless x, y and z are among them.
[[nodiscard]] std::vector<std::string> names_from_titles(std::span<const std::string_view> titles);

/// Names the columns of a file that has no titles. The first three are x, y and z. Three in a row
/// that hold unit vectors are normals, and if just three others remain and hold bytes, they are
/// a colour. The rest are called column4, column5 and so on.
void name_by_content(std::span<Field> columns);

/// Turns a column of doubles that are all whole into bytes if it is a colour, else into integers.
/// Positions and normals stay double.
void narrow_if_whole(Field& column);

}  // namespace urchin::cloud
