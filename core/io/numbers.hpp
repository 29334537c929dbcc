#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/table.hpp"

// Numbers as text, independent of the locale.

namespace urchin {

/// The number that the whole of `text` spells, NaN and infinity included.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// The same, rounded once to `type`; nothing when that type cannot hold it.
[[nodiscard]] std::optional<double> parse_number_as(ScalarType type, std::string_view text);

/// Whether `number` is whole and within the range of the integer `type`.
[[nodiscard]] bool fits_integer(ScalarType type, double number);

/// Appends the shortest text that reads back as the same value of `type`.
void append_number(std::string& text, ScalarType type, double number);

}  // namespace urchin
