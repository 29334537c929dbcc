#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/table.hpp"

// Numbers as text, independent of the locale.

namespace urchin {

/// The number that the whole of `text` spells, NaN and infinity included.
[[nodiscard]] std::optional<double> parse_number(std::string_view text, char decimal_mark = '.');

/// Parses `text` into `target` as a value of `type`, rounding once; false when the type cannot hold it.
[[nodiscard]] bool parse_value(ScalarType type, std::string_view text, void* target, char decimal_mark = '.');

/// The fast way through a row: parses the real number that `text` starts with into `target`, without
/// first finding where its cell ends. Returns its length; 0 if there is none, or `type` is not real.
[[nodiscard]] std::size_t parse_leading_real(ScalarType type, std::string_view text, void* target,
                                             char decimal_mark = '.');

/// A count or an index: decimal digits and nothing else.
[[nodiscard]] std::optional<std::size_t> parse_count(std::string_view text);

/// Appends the shortest text that reads back as the same value of `type`.
void append_value(std::string& text, ScalarType type, const void* value);

[[nodiscard]] std::string number_text(double number);

}  // namespace urchin
