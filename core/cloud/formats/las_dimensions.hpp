#pragma once

#include <array>
#include <string_view>

#include "core/table.hpp"

namespace urchin::cloud {

/// Where a value starts in a point's record.
struct LasPlace {
  std::size_t byte = 0;
  unsigned bit = 0;
};

/// A value that LAS point formats have a place for.
struct LasDimension {
  std::string_view name;
  LasPlace legacy_place;  ///< In formats 0 to 3,
  LasPlace modern_place;  ///< and in 6 to 8.
  ScalarType type;
  unsigned formats;        ///< Bit n is set if format n has it.
  double most_legacy = 0;  ///< Where it has fewer bits than its type: its largest value in formats 0 to 3,
  double most = 0;         ///< and in 6 to 8.

  [[nodiscard]] constexpr LasPlace place_in(int format) const {
    if (format >= 6) return modern_place;
    constexpr std::size_t time_bytes = 8;  // which format 2 does not have before its colours
    return format == 2 && legacy_place.byte >= 28 ? LasPlace{legacy_place.byte - time_bytes} : legacy_place;
  }

  [[nodiscard]] constexpr bool is_in(int format) const {
    return (formats >> static_cast<unsigned>(format) & 1U) != 0;
  }
};

/// Degrees in a unit of the scan angle, in formats 6 to 8.
inline constexpr double las_angle_step = 0.006;

/// The reader gives their values in this order.
inline constexpr auto las_dimensions = [] {
  using enum ScalarType;
  constexpr unsigned all = 0b111'001'111;
  constexpr unsigned modern = 0b111'000'000;
  constexpr unsigned coloured = 0b110'001'100;
  return std::to_array<LasDimension>({
      {"x", {0}, {0}, float64, all},
      {"y", {4}, {4}, float64, all},
      {"z", {8}, {8}, float64, all},
      {"intensity", {12}, {12}, uint16, all},
      {"return_number", {14}, {14}, uint8, all, 7, 15},
      {"number_of_returns", {14, 3}, {14, 4}, uint8, all, 7, 15},
      {"scan_direction_flag", {14, 6}, {15, 6}, uint8, all, 1, 1},
      {"edge_of_flight_line", {14, 7}, {15, 7}, uint8, all, 1, 1},
      {"classification", {15}, {16}, uint8, all, 31, 255},
      {"synthetic", {15, 5}, {15}, uint8, all, 1, 1},
      {"key_point", {15, 6}, {15, 1}, uint8, all, 1, 1},
      {"withheld", {15, 7}, {15, 2}, uint8, all, 1, 1},
      {"overlap", {}, {15, 3}, uint8, modern, 1, 1},
      {"scanner_channel", {}, {15, 4}, uint8, modern, 3, 3},
      {"scan_angle", {16}, {18}, float32, all},
      {"user_data", {17}, {17}, uint8, all},
      {"point_source_id", {18}, {20}, uint16, all},
      {"gps_time", {20}, {22}, float64, 0b111'001'010},
      {"red", {28}, {30}, uint16, coloured},
      {"green", {30}, {32}, uint16, coloured},
      {"blue", {32}, {34}, uint16, coloured},
      {"nir", {}, {36}, uint16, 0b100'000'000},
  });
}();

}  // namespace urchin::cloud
