#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace urchin::cloud {

/// What one step along an axis measures.
struct Unit {
  std::string name{};  ///< "metre", "US survey foot", "degree"; empty if it is not known.
  double metres = 0;   ///< For an angle, along the equator.
  double radians = 0;  ///< 0 for a length.

  [[nodiscard]] bool is_known() const { return metres > 0; }
  [[nodiscard]] bool is_angle() const { return radians > 0; }

  friend bool operator==(const Unit&, const Unit&) = default;
};

/// Of x, y and z. Where x and y are angles, they are longitude and latitude.
using Units = std::array<Unit, 3>;

/// A factor for each axis.
using Stretch = std::array<double, 3>;
inline constexpr Stretch no_stretch{1, 1, 1};

/// A cloud that is so many times as wide as another may well be in other units.
inline constexpr double suspicious_width_ratio = 200;

/// The unit that is written "m", "mm", "ft", "ftUS", "degrees" and so on, in any letter case.
[[nodiscard]] std::optional<Unit> unit_called(std::string_view spelling);

/// "m", "ftUS"; its name if it has no symbol, and so empty if it is not known.
[[nodiscard]] std::string symbol_of(const Unit& unit);

/// From one unit, or one for each axis, as in "degree,degree,m". Throws for anything else.
[[nodiscard]] Units parse_units(std::string_view list);

/// Lengths, or a longitude and a latitude with a length for the height.
[[nodiscard]] bool are_possible(const Units& units);

/// Whether the two are within rounding of each other; the two feet are not.
[[nodiscard]] bool same_unit(const Unit& a, const Unit& b);

/// Whether some axis has a known unit in both, and not the same one.
[[nodiscard]] bool contradict(const Units& a, const Units& b);

/// Whether a step is as long on every axis, as far as is known.
[[nodiscard]] bool are_uniform(const Units& units);

/// "metre", or "x and y in foot, z in metre".
[[nodiscard]] std::string text_of(const Units& units);

/// The unit that lengths are given in: that of x, or for angles the metre.
[[nodiscard]] Unit length_unit_of(const Units& units);

/// What takes each axis to `length`. Angles become east and north, as they are at the latitude `y`. A z of
/// no known unit is taken to be in `length_unit_of(units)`.
[[nodiscard]] Stretch stretch_to(const Unit& length, const Units& units, double y);

}  // namespace urchin::cloud
