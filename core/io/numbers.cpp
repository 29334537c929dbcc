#include "core/io/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include <fast_float/fast_float.h>

#include "core/text.hpp"

namespace urchin {
namespace {

/// Flattened, because calls between fast_float's parts otherwise cost as much as the parsing.
template <class Real>
[[gnu::flatten]] std::size_t leading_real(std::string_view text, void* target, char decimal_mark) {
  using fast_float::chars_format;
  const fast_float::parse_options options(chars_format::general | chars_format::allow_leading_plus,
                                          decimal_mark);
  Real value = 0;
  const char* const begin = std::to_address(text.begin());
  const auto result = fast_float::from_chars_advanced(begin, begin + text.size(), value, options);
  const bool underflow = result.ec == std::errc::result_out_of_range && std::isfinite(value);
  if (result.ec != std::errc() && !underflow) return 0;
  std::memcpy(target, &value, sizeof(value));
  return static_cast<std::size_t>(result.ptr - begin);
}

/// Microsoft's C library prints 1.#INF, 1.#IND, 1.#QNAN and 1.#SNAN, and pads, cuts or rounds them to the
/// digits that were asked for, as in 1.#IND00, 1.#QO and 1.#J. .NET prints the sign of infinity.
std::optional<double> windows_non_finite(std::string_view text) {
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "∞") return sign * std::numeric_limits<double>::infinity();
  if (!text.starts_with("1.#") && !text.starts_with("1,#")) return std::nullopt;
  std::string word = lower_case(text.substr(3));
  word.resize(std::min({word.find('0'), word.find("e+"), word.size()}));
  if (word == "inf") return sign * std::numeric_limits<double>::infinity();
  const bool is_known = std::ranges::count(words("ind qnan snan qnb snb qo so io j r t"), word) > 0;
  return is_known ? std::optional(std::numeric_limits<double>::quiet_NaN()) : std::nullopt;
}

template <class Real>
std::optional<Real> parse_real(std::string_view text, char decimal_mark) {
  Real value = 0;
  if (!text.empty() && leading_real<Real>(text, &value, decimal_mark) == text.size()) return value;
  const std::optional<double> special = windows_non_finite(text);
  return special ? std::optional(static_cast<Real>(*special)) : std::nullopt;
}

template <class Integer>
std::optional<Integer> parse_digits(std::string_view text) {
  Integer value = 0;
  const char* const end = std::to_address(text.end());
  const auto result = std::from_chars(std::to_address(text.begin()), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// Digits, or a whole number written as a real one, as in "255.0".
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, char decimal_mark) {
  if (const auto value = parse_digits<Integer>(text)) return value;
  const auto real = parse_real<double>(text, decimal_mark);
  if (!real || std::abs(*real) >= 0x1p53 || *real != std::floor(*real)) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(*real);
  return std::in_range<Integer>(whole) ? std::optional(static_cast<Integer>(whole)) : std::nullopt;
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  return parse_real<double>(text, decimal_mark);
}

bool parse_value(ScalarType type, std::string_view text, void* target, char decimal_mark) {
  return visit_type(type, [&]<class T>(T) {
    std::optional<T> value;
    if constexpr (std::is_integral_v<T>) {
      value = parse_integer<T>(text, decimal_mark);
    } else {
      value = parse_real<T>(text, decimal_mark);
    }
    if (value) std::memcpy(target, &*value, sizeof(T));
    return value.has_value();
  });
}

std::size_t parse_leading_real(ScalarType type, std::string_view text, void* target, char decimal_mark) {
  if (type == ScalarType::float64) return leading_real<double>(text, target, decimal_mark);
  return type == ScalarType::float32 ? leading_real<float>(text, target, decimal_mark) : 0;
}

std::optional<std::size_t> parse_count(std::string_view text) { return parse_digits<std::size_t>(text); }

void append_value(std::string& text, ScalarType type, const void* value) {
  std::array<char, 32> digits{};
  char* const end = visit_type(type, [&](auto typed) {
    std::memcpy(&typed, value, sizeof(typed));
    return std::to_chars(digits.begin(), digits.end(), typed).ptr;
  });
  text.append(digits.data(), end);
}

std::string number_text(double number) {
  std::string text;
  append_value(text, ScalarType::float64, &number);
  return text;
}

}  // namespace urchin
