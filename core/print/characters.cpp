#include "core/print/characters.hpp"

#include <array>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include "core/error.hpp"
#include "core/io/input_file.hpp"
#include "core/io/text_encoding.hpp"
#include "core/io/text_lines.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

const utf8proc_uint8_t* bytes_in(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

/// Removes the first code point, or one byte and returns -1 if that is not UTF-8.
utf8proc_int32_t take_code(std::string_view& text) {
  utf8proc_int32_t code = -1;
  const utf8proc_ssize_t size = utf8proc_iterate(bytes_in(text), std::ssize(text), &code);
  text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  return size > 0 ? code : -1;
}

std::string normalised(std::string_view text, utf8proc_option_t form) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(bytes_in(text), std::ssize(text), &result, form);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owned(result, &std::free);
  if (size < 0) throw Error(excerpt(text) + " is not UTF-8");
  return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(size)};
}

bool is_spacing(utf8proc_int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return (code >= '\t' && code <= '\r') || category == UTF8PROC_CATEGORY_ZS ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

/// A soft hyphen is kept: transcribers use it for a printed one.
bool is_unprinted(utf8proc_int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || (category == UTF8PROC_CATEGORY_CF && code != 0xAD) ||
         code == 0xFFFE || code == 0xFFFF;
}

}  // namespace

void require_utf8(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    if (take_code(rest) < 0) throw Error("the text " + excerpt(sanitised_utf8(text)) + " is not UTF-8");
  }
}

std::string sanitised_utf8(std::string_view text) {
  std::string mended;
  while (!text.empty()) {
    const utf8proc_int32_t code = take_code(text);
    mended += utf8_of(code < 0 ? U'\uFFFD' : static_cast<char32_t>(code));
  }
  return mended;
}

std::vector<std::string> characters_of(std::string_view line) {
  require_utf8(line);
  std::vector<std::string> characters;
  utf8proc_int32_t before = ' ';
  utf8proc_int32_t state = 0;
  while (!line.empty()) {
    const utf8proc_int32_t code = take_code(line);
    if (is_spacing(code)) {
      before = ' ';
      state = 0;
    } else if (!is_unprinted(code)) {
      if (before == ' ' && !characters.empty()) characters.emplace_back(" ");
      if (before == ' ' || utf8proc_grapheme_break_stateful(before, code, &state)) characters.emplace_back();
      characters.back() += utf8_of(static_cast<char32_t>(code));
      before = code;
    }
  }
  return characters;
}

std::string composed(std::string_view character) {
  return character.size() == 1 ? std::string(character) : normalised(character, UTF8PROC_COMPOSE);
}

std::u32string code_points(std::string_view character, bool decompose) {
  const std::string spelling = decompose ? normalised(character, UTF8PROC_DECOMPOSE) : std::string(character);
  std::u32string codes;
  for (std::string_view rest = spelling; !rest.empty();) codes += static_cast<char32_t>(take_code(rest));
  return codes;
}

std::string utf8_of(char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  return {bytes.begin(), bytes.begin() + size};
}

CharacterKind kind_of(std::string_view character) {
  switch (utf8proc_category(take_code(character))) {
    case UTF8PROC_CATEGORY_ZS:
      return CharacterKind::space;
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LO:
      return CharacterKind::small;
    case UTF8PROC_CATEGORY_LU:
      return CharacterKind::capital;
    case UTF8PROC_CATEGORY_ND:
      return CharacterKind::digit;
    default:
      return CharacterKind::other;
  }
}

std::vector<std::string> parse_text(std::string_view bytes) {
  const std::string text = decode_utf16(bytes).value_or(std::string(bytes));
  std::vector<std::string> found;
  TextLines lines(text);
  while (const std::optional<std::string_view> line = lines.next()) {
    if (sanitised_utf8(*line) != *line || line->find('\0') != std::string_view::npos)
      lines.fail("this is not UTF-8 text");
    if (!characters_of(*line).empty()) found.emplace_back(*line);
  }
  return found;
}

std::vector<std::string> read_text(const std::filesystem::path& path, const Progress& progress) {
  return about_file(path, [&] {
    std::error_code unknown;
    if (const auto size = std::filesystem::file_size(path, unknown); !unknown && size > longest_text)
      throw Error("the text has " + byte_size(size) + ", and the limit is " + byte_size(longest_text));
    const RawVector<char> bytes = read_file(path, progress);
    return parse_text({bytes.data(), bytes.size()});
  });
}

std::vector<std::string> read_sample_text(const std::filesystem::path& path, const Progress& progress) {
  std::vector<std::string> lines = read_text(path, progress);
  if (lines.empty()) throw FileError(path, "has no text");
  return lines;
}

}  // namespace urchin::print
