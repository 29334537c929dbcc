#include "core/io/numbers.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include <fast_float/fast_float.h>

namespace urchin {
namespace {

template <class Real>
std::optional<double> parse_real(std::string_view text, char decimal_mark) {
  using fast_float::chars_format;
  const fast_float::parse_options options(chars_format::general | chars_format::allow_leading_plus,
                                          decimal_mark);
  Real value = 0;
  const char* const end = std::to_address(text.end());
  const auto result = fast_float::from_chars_advanced(std::to_address(text.begin()), end, value, options);
  const bool underflow = result.ec == std::errc::result_out_of_range && std::isfinite(value);
  if (result.ptr != end || (result.ec != std::errc() && !underflow)) return std::nullopt;
  return value;
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal_mark) {
  return parse_real<double>(text, decimal_mark);
}

std::optional<double> parse_number_as(ScalarType type, std::string_view text) {
  if (type == ScalarType::float32) return parse_real<float>(text, '.');
  const auto number = parse_number(text);
  return number && (type == ScalarType::float64 || fits_integer(type, *number)) ? number : std::nullopt;
}

bool fits_integer(ScalarType type, double number) {
  return visit_type(type, [number](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return Limits::is_integer && number >= Limits::lowest() && number <= Limits::max() &&
           number == std::floor(number);
  });
}

void append_number(std::string& text, ScalarType type, double number) {
  std::array<char, 32> digits{};
  char* const end = visit_type(type, [&](auto zero) {
    return std::to_chars(digits.begin(), digits.end(), static_cast<decltype(zero)>(number)).ptr;
  });
  text.append(digits.data(), end);
}

}  // namespace urchin
