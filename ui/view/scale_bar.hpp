#pragma once

#include <QPalette>
#include <optional>

#include "ui/view/overlays.hpp"

namespace urchin::ui {

/// What a pixel measures.
struct ScaleBar {
  double per_pixel = 0;
  QString unit{};            ///< Its symbol; empty if that is not known.
  QString system{};          ///< The name of the coordinate system; may be empty.
  bool is_at_pivot = false;  ///< In perspective it holds at one depth only.

  /// The longest of 1, 2 and 5 times a power of ten that is not too long to draw.
  [[nodiscard]] double length() const;
  [[nodiscard]] QString label() const;
};

/// With its unit, if it has one.
[[nodiscard]] QString length_text(double length, const QString& unit, int digits = 5);

/// In the application's palette, unless another is given.
[[nodiscard]] Overlay scale_overlay(const ScaleBar& bar, const std::optional<QPalette>& palette = {});

}  // namespace urchin::ui
