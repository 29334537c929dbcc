#include "core/cloud/normals_options.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <map>
#include <ranges>

#include "core/error.hpp"
#include "core/io/numbers.hpp"
#include "core/text.hpp"

namespace urchin::cloud {
namespace {

std::vector<std::string_view> comma_separated(std::string_view text) {
  std::vector<std::string_view> items;
  for (const auto item : std::views::split(text, ',')) items.push_back(trimmed({item.begin(), item.end()}));
  return items;
}

std::optional<std::array<double, 3>> three_finite_numbers(std::string_view text) {
  const std::vector<std::string_view> items = comma_separated(text);
  std::array<double, 3> numbers{};
  if (items.size() != numbers.size()) return std::nullopt;
  for (std::size_t axis = 0; axis < numbers.size(); ++axis) {
    const auto number = parse_number(items[axis]);
    if (!number || !std::isfinite(*number)) return std::nullopt;
    numbers[axis] = *number;
  }
  return numbers;
}

void validate_pins(const std::vector<Pin>& pins) {
  std::map<std::size_t, Vec3> seen;
  for (const Pin& pin : pins) {
    const bool is_unit = std::abs(length(pin.normal) - 1) < 1e-4F;
    if (!is_unit) throw Error(std::format("the pin on row {} is not of unit length", pin.row));
    if (seen.emplace(pin.row, pin.normal).first->second != pin.normal)
      throw Error(std::format("row {} is pinned in two directions", pin.row));
  }
}

void validate_hints(const NormalsOptions& options) {
  const bool automatic = options.orientation == Orientation::automatic;
  const bool faces_viewpoint = options.orientation == Orientation::viewpoint;
  if (faces_viewpoint && !options.viewpoint)
    throw Error("the orientation viewpoint needs a viewpoint, X,Y,Z");
  if (options.viewpoint && !automatic && !faces_viewpoint)
    throw Error("only the orientations auto and viewpoint take a viewpoint");
  if (options.viewpoints && !automatic) throw Error("only the orientation auto takes a file of viewpoints");
  if (options.seen_from != SeenFrom::unknown && !automatic)
    throw Error("only the orientation auto can be told where a cloud was seen from");
  if (options.up && !automatic && options.orientation != Orientation::up)
    throw Error("only the orientations auto and up take a vertical");
  if (options.up && unit_vector(*options.up) == Vec3{0, 0, 0})
    throw Error("the vertical is zero, or not finite");
}

}  // namespace

std::vector<Parameter> parameters_of(NormalsOptions& options) {
  return {
      bind_parameter(options.k, "k", "Neighbours",
                     "Neighbours that each plane is fitted to; auto measures the noise and chooses", k_range),
      bind_parameter(options.orientation, "orient", "Orientation",
                     "How signs are chosen: auto suits objects and scenes alike; vote, winding and mst "
                     "are single methods; viewpoint, up and existing follow a known side",
                     Choices{{"auto", "Automatic"},
                             {"vote", "Local votes"},
                             {"winding", "Winding numbers"},
                             {"mst", "Spanning tree"},
                             {"viewpoint", "Face a viewpoint"},
                             {"up", "Face up"},
                             {"existing", "As the present normals"},
                             {"none", "None"}})};
}

Parameter seen_from_parameter(SeenFrom& seen_from) {
  return bind_parameter(
      seen_from, "seen-from", "Seen from",
      "Where the scanner stood: inside a room, tunnel or vessel, or outside an object or building",
      Choices{{"auto", "Automatic"}, {"inside", "Inside"}, {"outside", "Outside"}});
}

void validate(const NormalsOptions& options, const std::vector<Extra>& extras) {
  if (options.k != automatic_k && (options.k < k_range.minimum || options.k > k_range.maximum))
    throw Error(std::format("k must be from {} to {}, or automatic", k_range.minimum, k_range.maximum));
  validate_hints(options);
  validate_pins(options.pins);
  if (options.orientation != Orientation::none) return;
  if (!options.pins.empty()) throw Error("nothing can follow a pin when the orientation is none");
  if (std::ranges::any_of(extras, [](Extra extra) { return extra != Extra::curvature; }))
    throw Error("there are no components or confidences when the orientation is none");
}

std::array<double, 3> parse_viewpoint(std::string_view text) {
  const auto numbers = three_finite_numbers(text);
  if (!numbers) throw Error(excerpt(text) + " is not a viewpoint: give three finite numbers, as in 0,0,1.5");
  return *numbers;
}

std::array<double, 3> parse_up(std::string_view text) {
  const auto numbers = three_finite_numbers(text);
  if (!numbers || unit_vector(*numbers) == Vec3{0, 0, 0})
    throw Error(excerpt(text) + " is not a direction: give three finite numbers, not all zero, as in 0,1,0");
  return *numbers;
}

Pin parse_pin(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto row = parse_count(trimmed(text.substr(0, colon)));
  const auto numbers =
      colon == std::string_view::npos ? std::nullopt : three_finite_numbers(text.substr(colon + 1));
  if (!row || !numbers)
    throw Error(excerpt(text) + " is not a pin: give a row, counted from 0, and a direction, as in 12:0,0,1");
  const Vec3 normal = unit_vector(*numbers);
  if (normal == Vec3{0, 0, 0}) throw Error(excerpt(text) + " is not a pin: its direction is zero");
  // A pin that is written out and read back must not drift.
  const auto [x, y, z] = *numbers;
  const bool is_unit = std::abs(std::hypot(x, y, z) - 1) < 3e-7;
  return {*row, is_unit ? Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)} : normal};
}

std::vector<Extra> parse_extras(std::string_view text) {
  const std::vector<std::string_view> names = comma_separated(text);
  std::vector<Extra> extras;
  for (const std::string_view name : names.empty() ? std::vector{text} : names) {
    const auto* const match = std::ranges::find(extra_names, name);
    if (match == extra_names.end())
      throw Error(excerpt(name) + " is not one of component, confidence and curvature");
    extras.push_back(static_cast<Extra>(match - extra_names.begin()));
  }
  return extras;
}

}  // namespace urchin::cloud
