#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/project/transform.hpp"

// The values that several operations' options take. Each parser throws an Error that says what was expected.

namespace urchin::project {

/// Finite numbers, parted by commas or blanks. Empty if there is anything else.
[[nodiscard]] std::vector<double> finite_numbers_in(std::string_view text);

[[nodiscard]] Position parse_triple(std::string_view text, const std::string& example);

/// Above zero. `others` are the words that the option takes besides, as in "auto, none".
[[nodiscard]] double parse_length(std::string_view text, const std::string& others = {});

/// The same, or zero.
[[nodiscard]] double parse_length_or_zero(std::string_view text);

[[nodiscard]] std::size_t parse_whole(std::string_view text, std::size_t least, const std::string& example);

/// The words of a list that is parted by commas, without their blanks.
[[nodiscard]] std::vector<std::string_view> list_in(std::string_view text);

}  // namespace urchin::project
