#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/parameter.hpp"

namespace urchin::cloud {

inline constexpr IntegerRange k_range{.minimum = 3, .maximum = 128, .may_be_automatic = true};
inline constexpr int automatic_k = IntegerRange::automatic;

enum class Orientation : std::uint8_t { automatic, vote, winding, mst, viewpoint, up, existing, none };

/// A normal that the user has fixed.
struct Pin {
  std::size_t row = 0;
  Vec3 normal{};  ///< Of unit length.

  friend bool operator==(const Pin&, const Pin&) = default;
};

struct NormalsOptions {
  int k = automatic_k;
  Orientation orientation = Orientation::automatic;
  /// In the cloud's own coordinates. For `Orientation::viewpoint`, and no other.
  std::optional<std::array<double, 3>> viewpoint{};
  std::vector<Pin> pins{};

  friend bool operator==(const NormalsOptions&, const NormalsOptions&) = default;
};

/// What can be written beside the normals, and each field's name.
enum class Extra : std::uint8_t { component, confidence, curvature };
inline constexpr std::array<std::string_view, 3> extra_names{"component", "confidence", "curvature"};

[[nodiscard]] std::vector<Parameter> parameters_of(NormalsOptions& options);

/// Throws an Error that says which options are out of range or contradict each other.
void validate(const NormalsOptions& options, const std::vector<Extra>& extras = {});

// These throw an Error that says what was expected.

/// "X,Y,Z".
[[nodiscard]] std::array<double, 3> parse_viewpoint(std::string_view text);
/// "INDEX:X,Y,Z".
[[nodiscard]] Pin parse_pin(std::string_view text);
/// "component,confidence".
[[nodiscard]] std::vector<Extra> parse_extras(std::string_view text);

}  // namespace urchin::cloud
