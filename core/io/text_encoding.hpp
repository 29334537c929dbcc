#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace urchin {

/// The UTF-8 of `bytes` if ICU finds them to be UTF-16, with a byte-order mark or without; else nothing.
[[nodiscard]] std::optional<std::string> decode_utf16(std::string_view bytes);

[[nodiscard]] bool is_utf8(std::string_view text);

/// The UTF-8 of text in the Western code page of Windows.
[[nodiscard]] std::string from_windows_1252(std::string_view text);

}  // namespace urchin
