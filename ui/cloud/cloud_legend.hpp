#pragma once

#include <QIcon>
#include <QWidget>
#include <vector>

namespace urchin::ui {

/// A dot cut into a slice for each colour.
[[nodiscard]] QIcon swatch(const std::vector<QColor>& colours);

/// What the points' colours mean.
[[nodiscard]] QWidget* side_legend();
[[nodiscard]] QWidget* confidence_legend();

}  // namespace urchin::ui
