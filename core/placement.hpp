#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "core/parameter.hpp"

namespace urchin {

inline constexpr std::size_t most_workers = 64;

/// Where the user wants a job to run, and within what.
struct Placement {
  BackendChoice backend = BackendChoice::automatic;
  /// The device of each worker: a card's number, or 0 for the CPU. Empty for one worker on the best device.
  std::vector<int> devices{};
  std::optional<std::size_t> memory_budget{};  ///< In bytes, for each device.

  friend bool operator==(const Placement&, const Placement&) = default;
};

inline constexpr std::string_view devices_help =
    "One worker on each of these cards, as in 0,1; a card may be named twice, and the CPU is 0";
inline constexpr std::string_view memory_budget_help =
    "The most memory for the workers on each device, as in 8GiB. Larger work is done in tiles or parts";

// These throw an Error that says what was expected.

/// "0,1".
[[nodiscard]] std::vector<int> parse_devices(std::string_view text);
/// "8G", "512MiB", "1.5 GB", "1000000".
[[nodiscard]] std::size_t parse_byte_size(std::string_view text);

}  // namespace urchin
