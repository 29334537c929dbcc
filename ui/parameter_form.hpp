#pragma once

#include <QWidget>
#include <vector>

#include "core/parameter.hpp"

namespace urchin::ui {

/// A form with an editor for each parameter, named after its flag, that writes straight to its variable.
[[nodiscard]] QWidget* parameter_form(const std::vector<Parameter>& parameters);

}  // namespace urchin::ui
