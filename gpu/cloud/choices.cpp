#include "gpu/cloud/choices.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "core/text.hpp"

namespace urchin::cloud {
namespace {

/// Down to a thousandth of the cloud's size, however far it lies from the origin.
std::string place_text(Vec3 local, const LocalFrame& frame) {
  const int decimals = std::clamp(
      3 - static_cast<int>(std::round(std::log10(frame.unit / std::ranges::max(frame.stretch)))), 0, 17);
  std::array<double, 3> place = frame.to_world(local);
  for (double& value : place)
    value = std::abs(value) < 0.5 * std::pow(10.0, -decimals) ? 0 : value;  // no -0.00
  const auto [x, y, z] = place;
  return std::format("{:.{}f}, {:.{}f}, {:.{}f}", x, decimals, y, decimals, z, decimals);
}

std::string basis_text(const Reasoning& reasoning, const LocalFrame& frame) {
  switch (reasoning.basis) {
    case Basis::sensors:
      return "towards the sensor positions in the file";
    case Basis::solids:
      return "out of the solids that the points enclose";
    case Basis::scanner:
      return "towards a scanner that the point density puts near " +
             place_text(reasoning.scanner.value_or(Vec3{}), frame);
    case Basis::above:
      return "up, as in a level scene seen from above";
    case Basis::visibility:
      return "the empty space from which they were most likely seen";
    case Basis::viewpoints:
      return "the empty space that the given viewpoints lie in";
    case Basis::open:
      break;
  }
  return "up or outward, as there is too little surface to tell where it was seen from";
}

}  // namespace

std::string_view name_of(Basis basis) {
  constexpr std::array<std::string_view, 7> names{"sensors", "solids",     "scanner",   "above",
                                                  "open",    "visibility", "viewpoints"};
  return names.at(static_cast<std::size_t>(basis));
}

std::string describe(const Sampling& sampling, const LocalFrame& frame) {
  std::string text = std::format("spacing {:.2g}, ", sampling.spacing * frame.unit);
  text += sampling.noise > 0 ? std::format("noise {:.2g}", sampling.noise * frame.unit) : "little noise";
  if (sampling.wall_points > 0) text += ", " + counted(sampling.wall_points, "point") + " in thin walls";
  if (sampling.strays > 0) text += ", " + counted(sampling.strays, "outlier");
  return text;
}

std::string describe(const Reasoning& reasoning, const LocalFrame& frame) {
  std::string text = basis_text(reasoning, frame);
  if (reasoning.basis != Basis::solids && reasoning.solid_points > 0)
    text += "; out of solids for " + counted(reasoning.solid_points, "point");
  if (reasoning.basis != Basis::sensors && reasoning.sensor_points > 0)
    text += "; towards the file's sensors for " + counted(reasoning.sensor_points, "point");
  if (reasoning.pinned) text += ", unless connected to a pin";
  return text;
}

}  // namespace urchin::cloud
