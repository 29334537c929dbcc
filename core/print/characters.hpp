#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.hpp"

// A character here is what a reader sees as one: a letter with its accents.

namespace urchin::print {

inline constexpr std::size_t longest_text = std::size_t{8} << 20U;

enum class CharacterKind : std::uint8_t { space, small, capital, digit, other };

/// Throws an Error unless `text` is UTF-8.
void require_utf8(std::string_view text);
/// With U+FFFD for each byte that is not.
[[nodiscard]] std::string sanitised_utf8(std::string_view text);

/// Each run of blanks becomes one " ", with none at the ends. Control and formatting codes go.
[[nodiscard]] std::vector<std::string> characters_of(std::string_view line);

/// The composed form, NFC, in which two spellings of one character are equal.
[[nodiscard]] std::string composed(std::string_view character);
/// Its code points when `decompose`d, base letter first, or as it is spelt.
[[nodiscard]] std::u32string code_points(std::string_view character, bool decompose);
[[nodiscard]] std::string utf8_of(char32_t code);
[[nodiscard]] CharacterKind kind_of(std::string_view character);

/// The lines that are not blank, of a file in UTF-8 or UTF-16.
[[nodiscard]] std::vector<std::string> parse_text(std::string_view bytes);
[[nodiscard]] std::vector<std::string> read_text(const std::filesystem::path& path, const Progress& progress);
/// The same, of a text for an n-gram, which throws if it has none.
[[nodiscard]] std::vector<std::string> read_sample_text(const std::filesystem::path& path,
                                                        const Progress& progress);

}  // namespace urchin::print
