#pragma once

#include <QColor>

namespace urchin::ui {

/// What the user has chosen to see. It outlasts the cloud that it was chosen for.
struct CloudStyle {
  bool points = true;
  bool normals = false;
  bool links = false;
  bool tree = false;
  bool component_colours = false;
  bool confidence_colours = false;
  bool doubtful_links = false;
  float point_scale = 1;
};

/// Shared by the layers and their legend. Blue and orange stay distinct to colour-blind eyes.
namespace cloud_colours {
inline constexpr QColor front(0x6C, 0xB9, 0xF2);
inline constexpr QColor back(0xF5, 0x8F, 0x3B);
inline constexpr QColor no_normal(0x9A, 0x9F, 0xA8);
inline constexpr QColor normal(0xF4, 0xF7, 0xFB);
inline constexpr QColor link(0x6F, 0xDC, 0xB4);
inline constexpr QColor tree(0xFF, 0xD8, 0x5E);
inline constexpr QColor sure(0x62, 0x80, 0xA6);
inline constexpr QColor unsure(0xF2, 0xDC, 0x8C);
inline constexpr QColor doubtful(0xFF, 0x4F, 0x8B);
}  // namespace cloud_colours

}  // namespace urchin::ui
