#include "core/placement.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>

#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin {
namespace {

/// Zero for an unknown unit.
double bytes_in(const std::string& unit) {
  if (unit.empty() || unit == "b") return 1;
  const std::size_t prefix = std::string_view("kmgt").find(unit.front());
  const std::string rest = unit.substr(1);
  if (prefix == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "i" || rest == "ib"))
    return 0;
  return std::pow(rest == "b" ? 1000 : 1024, static_cast<double>(prefix + 1));
}

}  // namespace

std::vector<int> parse_devices(std::string_view text) {
  constexpr std::size_t highest = 1023;
  std::vector<int> devices;
  for (const auto word : std::views::split(text, ',')) {
    const auto number = parse_count(trimmed({word.begin(), word.end()}));
    devices.push_back(number && *number <= highest ? static_cast<int>(*number) : -1);
  }
  if (devices.empty() || std::ranges::min(devices) < 0)
    throw Error(excerpt(text) + " is not a list of device numbers, such as 0,1");
  if (devices.size() > most_workers) throw Error("there may be at most " + counted(most_workers, "worker"));
  return devices;
}

std::size_t parse_byte_size(std::string_view text) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const double bytes = parse_number(trimmed(text.substr(0, digits))).value_or(0) *
                       bytes_in(lower_case(trimmed(text.substr(digits))));
  if (bytes >= 1 && bytes < 0x1p62) return static_cast<std::size_t>(bytes);
  throw Error(excerpt(text) + " is not a size, such as 8GiB or 500MB");
}

}  // namespace urchin
