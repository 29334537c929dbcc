#pragma once

#include <array>
#include <string_view>

namespace urchin::cloud {

/// What programs call the field that holds each point's class. The first is that of LAS.
inline constexpr std::array<std::string_view, 4> class_field_names{"classification", "scalar_classification",
                                                                   "class", "label"};

}  // namespace urchin::cloud
