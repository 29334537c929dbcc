#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/parameter.hpp"

namespace urchin::cloud {

inline constexpr IntegerRange k_range{.minimum = 3, .maximum = 128, .may_be_automatic = true};
inline constexpr int automatic_k = IntegerRange::automatic;

enum class Orientation : std::uint8_t { automatic, vote, winding, mst, viewpoint, up, existing, none };

/// Where the scanner stood: within what it scanned, as in a room, or outside it.
enum class SeenFrom : std::uint8_t { unknown, inside, outside };

/// A scanner's stations, or its trajectory, with nothing to say which point was seen from where.
struct Viewpoints {
  std::string file;
  std::vector<std::array<double, 3>> places{};  ///< In the cloud's own coordinates.

  friend bool operator==(const Viewpoints&, const Viewpoints&) = default;
};

/// A normal that the user has fixed.
struct Pin {
  std::size_t row = 0;
  Vec3 normal{};  ///< Of unit length.

  friend bool operator==(const Pin&, const Pin&) = default;
};

struct NormalsOptions {
  int k = automatic_k;
  Orientation orientation = Orientation::automatic;
  /// In the cloud's own coordinates. For `Orientation::viewpoint`, what every normal faces. For
  /// `Orientation::automatic`, one place in the free space, which need not see everything.
  std::optional<std::array<double, 3>> viewpoint{};
  std::vector<Pin> pins{};
  SeenFrom seen_from = SeenFrom::unknown;  ///< This and the next are for `Orientation::automatic`.
  std::optional<Viewpoints> viewpoints{};
  /// The vertical, of any length. For `Orientation::automatic`, and for `Orientation::up`, where it is z if
  /// absent.
  std::optional<std::array<double, 3>> up{};

  friend bool operator==(const NormalsOptions&, const NormalsOptions&) = default;
};

/// What can be written beside the normals, and each field's name.
enum class Extra : std::uint8_t { component, confidence, curvature };
inline constexpr std::array<std::string_view, 3> extra_names{"component", "confidence", "curvature"};

[[nodiscard]] std::vector<Parameter> parameters_of(NormalsOptions& options);
[[nodiscard]] Parameter seen_from_parameter(SeenFrom& seen_from);

/// Throws an Error that says which options are out of range or contradict each other.
void validate(const NormalsOptions& options, const std::vector<Extra>& extras = {});

// These throw an Error that says what was expected.

/// "X,Y,Z".
[[nodiscard]] std::array<double, 3> parse_viewpoint(std::string_view text);
/// "X,Y,Z", not all zero.
[[nodiscard]] std::array<double, 3> parse_up(std::string_view text);
/// "INDEX:X,Y,Z".
[[nodiscard]] Pin parse_pin(std::string_view text);
/// "component,confidence".
[[nodiscard]] std::vector<Extra> parse_extras(std::string_view text);

}  // namespace urchin::cloud
