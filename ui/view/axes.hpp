#pragma once

#include <array>

#include "ui/view/overlays.hpp"

namespace urchin::ui {

using AxisNames = std::array<const char*, 3>;

/// Shows which way x, y and z point.
[[nodiscard]] Overlay axes_overlay(const Sight& sight, const AxisNames& names = {"X", "Y", "Z"});

}  // namespace urchin::ui
