#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/notes.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"

namespace urchin {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// A NumPy array of numbers with one or two axes, as a field for each column, named from "0".
[[nodiscard]] Table parse_npy(std::string_view bytes, std::size_t most_columns, const Progress& progress,
                              Notes& notes);

/// What comes before the values of a float32 array in C order.
[[nodiscard]] std::string float_npy_header(const std::vector<std::size_t>& shape);

}  // namespace urchin
