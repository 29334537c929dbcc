#include "core/cloud/units.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "core/io/cells.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

// WGS 84. Other ellipsoids of the Earth differ from its shape by less than one part in 10,000.
constexpr double equatorial_radius = 6'378'137;
constexpr double eccentricity_squared = 0.00669437999014;
constexpr double degree = std::numbers::pi / 180;

struct NamedUnit {
  std::string_view name;
  double metres;
  std::string_view spellings;  ///< In lower case, and without their own blanks.
};

constexpr std::array<NamedUnit, 9> named_units{{
    {"metre", 1, "m metre metres meter meters"},
    {"millimetre", 1e-3, "mm millimetre millimetres millimeter millimeters"},
    {"centimetre", 1e-2, "cm centimetre centimetres centimeter centimeters"},
    {"kilometre", 1e3, "km kilometre kilometres kilometer kilometers"},
    {"micrometre", 1e-6, "um µm μm micron microns micrometre micrometer"},
    {"foot", 0.3048, "ft foot feet ift"},
    {"US survey foot", 1200.0 / 3937, "ftus usft sft ussurveyfoot ussurveyfeet"},
    {"inch", 0.0254, "in inch inches"},
    {"degree", equatorial_radius * degree, "deg degree degrees °"},
}};

}  // namespace

std::optional<Unit> unit_called(std::string_view spelling) {
  std::string word = lower_case(spelling);
  std::erase_if(word, [](char letter) { return is_blank(letter) || letter == '-' || letter == '_'; });
  for (const NamedUnit& unit : named_units) {
    if (std::ranges::count(words(unit.spellings), word) > 0)
      return Unit{std::string(unit.name), unit.metres, unit.name == "degree" ? degree : 0};
  }
  return std::nullopt;
}

std::string symbol_of(const Unit& unit) {
  for (const NamedUnit& named : named_units) {
    if (!same_unit(unit, {"", named.metres, 0})) continue;
    const std::string_view first = words(named.spellings).front();
    return first == "ftus" ? "ftUS" : std::string(first);
  }
  return unit.name;
}

Units parse_units(std::string_view list) {
  const std::vector<std::string_view> names = cells_of(list, ',');
  if (names.size() != 1 && names.size() != 3)
    throw Error("give one unit, or one each for x, y and z, as in degree,degree,m");
  Units units;
  for (std::size_t axis = 0; axis < units.size(); ++axis) {
    const std::string_view name = names[axis % names.size()];
    const std::optional<Unit> unit = unit_called(name);
    if (!unit) throw Error(excerpt(name) + " is not one of m, mm, cm, km, um, ft, ftUS, in and degree");
    units[axis] = *unit;
  }
  if (!are_possible(units)) throw Error("degrees are for x and y together, as in degree,degree,m");
  return units;
}

bool are_possible(const Units& units) {
  const auto is_sound = [](const Unit& unit) {
    return unit.metres >= 0 && unit.metres < 1e12 && unit.radians >= 0 && unit.radians <= 1 &&
           (unit.is_known() ? unit.metres > 1e-12 : !unit.is_angle());
  };
  return std::ranges::all_of(units, is_sound) && units[0].radians == units[1].radians && !units[2].is_angle();
}

bool same_unit(const Unit& a, const Unit& b) {
  if (a.is_angle() || b.is_angle()) return std::abs(a.radians - b.radians) <= 1e-8 * a.radians;
  return std::abs(a.metres - b.metres) <= 1e-7 * a.metres;
}

bool contradict(const Units& a, const Units& b) {
  return !std::ranges::equal(a, b, [](const Unit& first, const Unit& second) {
    return !first.is_known() || !second.is_known() || same_unit(first, second);
  });
}

bool are_uniform(const Units& units) {
  const auto is_as_x = [&units](const Unit& unit) { return !unit.is_known() || same_unit(unit, units[0]); };
  return !units[0].is_known() || (!units[0].is_angle() && std::ranges::all_of(units, is_as_x));
}

std::string text_of(const Units& units) {
  const auto& [x, y, z] = units;
  if (are_uniform(units)) return printable(x.name);
  const std::string level =
      same_unit(x, y) || !y.is_known() ? "x and y in " + x.name : "x in " + x.name + ", y in " + y.name;
  return printable(level + ", z in " + (z.is_known() ? z : length_unit_of(units)).name);
}

Unit length_unit_of(const Units& units) { return units[0].is_angle() ? Unit{"metre", 1} : units[0]; }

Stretch stretch_to(const Unit& length, const Units& units, double y) {
  const Unit own = length_unit_of(units);
  if (!own.is_known() || !length.is_known()) return no_stretch;
  Stretch stretch{};
  for (std::size_t axis = 0; axis < stretch.size(); ++axis) {
    const Unit& unit = units[axis].is_known() ? units[axis] : own;
    stretch[axis] = same_unit(unit, length) ? 1 : unit.metres / length.metres;
  }
  if (units[0].is_angle()) {
    constexpr double nearly_a_pole = 89.9999 * degree;
    const double latitude = std::clamp(y * units[1].radians, -nearly_a_pole, nearly_a_pole);
    const double root = std::sqrt(1 - eccentricity_squared * std::pow(std::sin(latitude), 2));
    stretch[0] *= std::cos(latitude) / root;
    stretch[1] *= (1 - eccentricity_squared) / std::pow(root, 3);
  }
  return stretch;
}

}  // namespace urchin::cloud
