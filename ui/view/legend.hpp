#pragma once

#include <QColor>
#include <QPalette>
#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ui/view/overlays.hpp"

namespace urchin::ui {

/// Evenly spaced colours, from the low end of a range to the high.
using Ramp = std::array<QColor, 6>;

/// What a view's colours mean.
struct Legend {
  struct Swatch {
    QColor colour;
    QString name;
  };

  struct Scale {
    Ramp ramp;
    QString low;
    QString high;
    std::vector<int> histogram;
  };

  QString title;
  std::vector<Swatch> swatches{};
  std::optional<Scale> scale{};
  QString remark{};
  bool is_list = false;  ///< Each swatch has a line of its own.
};

/// In the application's palette, unless another is given.
[[nodiscard]] Overlay legend_overlay(const Legend& legend, const std::optional<QPalette>& palette = {});

/// Values beyond the range fall into its end bins, whose colours they are drawn in.
[[nodiscard]] std::vector<int> histogram_of(std::span<const float> values, float low, float high);

}  // namespace urchin::ui
