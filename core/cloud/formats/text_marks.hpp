#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace urchin::cloud {

/// The text without the marks that keep its numbers from being plain: brackets around each row, as Python
/// prints them, and, if a `decimal_mark` is given, the other mark between thousands. Its lines keep their
/// numbers. Nothing if there are no such marks.
[[nodiscard]] std::optional<std::string> with_plain_numbers(std::string_view contents, char decimal_mark);

}  // namespace urchin::cloud
