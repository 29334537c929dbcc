#include "core/io/text_encoding.hpp"

#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "core/error.hpp"

namespace urchin {
namespace {

std::string converted_to_utf8(std::string_view bytes, const char* encoding) {
  if (!std::in_range<std::int32_t>(bytes.size()))
    throw Error(std::string("text in ") + encoding + " may have 2 GiB at most; save it as UTF-8");
  const icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding);
  if (text.isBogus() != 0) throw std::bad_alloc();
  std::string utf8;
  return text.tempSubString(text.startsWith(u'\uFEFF') != 0 ? 1 : 0).toUTF8String(utf8);
}

}  // namespace

std::optional<std::string> decode_utf16(std::string_view bytes) {
  // ICU gives any bytes 10 out of 100 for being UTF-16, and 10 more for each Latin character.
  constexpr int least_confidence = 40;
  const std::string_view start = bytes.substr(0, 32);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), start.data(), static_cast<std::int32_t>(start.size()), &status);
  const UCharsetMatch* const match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) < least_confidence) return std::nullopt;
  const char* const encoding = ucsdet_getName(match, &status);
  if (!std::string_view(encoding).starts_with("UTF-16")) return std::nullopt;
  if (bytes.size() % 2 != 0) throw Error("the file is cut short: its UTF-16 text ends in half a character");
  return converted_to_utf8(bytes, encoding);
}

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string from_windows_1252(std::string_view text) { return converted_to_utf8(text, "windows-1252"); }

}  // namespace urchin
