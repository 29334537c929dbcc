#pragma once

#include <cstddef>
#include <string_view>

#include "core/notes.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"

namespace urchin {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// A NumPy array of numbers with one or two axes, as a field for each column, named from "0".
[[nodiscard]] Table parse_npy(std::string_view bytes, std::size_t most_columns, const Progress& progress,
                              Notes& notes);

}  // namespace urchin
