#pragma once

#include <QColor>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace urchin::ui {

/// What points are coloured by.
struct Colouring {
  enum class Kind : std::uint8_t {
    side,
    direction,
    component,
    patch,
    confidence,
    curvature,
    change_from_previous,
    change_from_file,
    file_colours,
    height,
    field,
    distance,
    signed_distance,
    similarity,
    classes
  };

  Kind kind = Kind::side;
  std::string field{};  ///< Its name, for `Kind::field`.

  friend bool operator==(const Colouring&, const Colouring&) = default;
};

struct ValueRange {
  float low = 0;
  float high = 1;
};

/// Distances up to this size take one colour, so that the rest stand out.
struct Calm {
  float size = -1;
  QColor colour{};
};

/// What the user has chosen to see. It outlasts the cloud that it was chosen for.
struct CloudStyle {
  bool points = true;
  bool normals = false;
  bool links = false;
  bool tree = false;
  bool doubtful_links = false;
  bool nearest_links = true;
  bool wireframe = false;
  float point_scale = 1;
  int least_similarity = 70;  ///< In per cent: places from there up are marked.
  Colouring colouring;
  std::optional<ValueRange> range;  ///< In place of the colouring's own.
};

/// Shared by the layers and their legend. Blue and orange stay distinct to colour-blind eyes.
namespace cloud_colours {
inline constexpr QColor front(0x6C, 0xB9, 0xF2);
inline constexpr QColor back(0xF5, 0x8F, 0x3B);
inline constexpr QColor no_normal(0x9A, 0x9F, 0xA8);
inline constexpr QColor normal(0xF4, 0xF7, 0xFB);
inline constexpr QColor link(0x6F, 0xDC, 0xB4);
inline constexpr QColor tree(0xFF, 0xD8, 0x5E);
inline constexpr QColor nearest_link(0xF4, 0xF7, 0xFB);
inline constexpr QColor reference(0xC9, 0xA2, 0xFF);
inline constexpr QColor within_tolerance(0x86, 0xC7, 0x9A);
inline constexpr QColor unchanged(0x6E, 0x76, 0x84);
inline constexpr QColor similar(0xFF, 0xE9, 0x8A);
inline constexpr QColor sure(0x62, 0x80, 0xA6);
inline constexpr QColor unsure(0xF2, 0xDC, 0x8C);
inline constexpr QColor doubtful(0xFF, 0x4F, 0x8B);

/// For the clouds beside the current one: soft, and neither the blue of a front nor the orange of a back.
constexpr QColor of_item(std::uint32_t id) {
  constexpr std::array hues{QColor(0x8F, 0xCF, 0xA8), QColor(0xC9, 0xA2, 0xFF), QColor(0xE3, 0xCE, 0x8A),
                            QColor(0xEB, 0xA0, 0xBE), QColor(0x7F, 0xCF, 0xCF), QColor(0xB9, 0xC4, 0x7E)};
  return hues[(id + hues.size() - 1) % hues.size()];
}
}  // namespace cloud_colours

}  // namespace urchin::ui
