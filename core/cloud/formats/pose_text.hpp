#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <string>

#include "core/cloud/point_cloud.hpp"
#include "core/io/numbers.hpp"

// A pose as seven numbers: X Y Z QW QX QY QZ.

namespace urchin::cloud {

[[nodiscard]] inline std::optional<Pose> parse_pose(std::span<const std::string_view> seven) {
  if (seven.size() != 7) return std::nullopt;
  Pose pose;
  for (std::size_t index = 0; index < 7; ++index) {
    const auto number = parse_number(seven[index]);
    if (!number || !std::isfinite(*number)) return std::nullopt;
    (index < 3 ? pose.position.at(index) : pose.rotation.at(index - 3)) = *number;
  }
  return pose;
}

[[nodiscard]] inline std::string pose_text(const Pose& pose) {
  std::string text;
  for (const double number : pose.position) text += number_text(number) + ' ';
  for (const double number : pose.rotation) text += number_text(number) + ' ';
  text.pop_back();
  return text;
}

}  // namespace urchin::cloud
