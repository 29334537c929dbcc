#pragma once

#include <string>

#include "core/placement.hpp"
#include "gpu/project/operation.hpp"

namespace urchin::project {

/// The `urchin-cli` line, for a POSIX shell, that takes a step on an item's file. A sample is called ID.ply.
[[nodiscard]] std::string command_for(const Call& call, const Item& item, Placement placement);

/// As `parse_pin` and `parse_viewpoint` read them.
[[nodiscard]] std::string text_of(const cloud::Pin& pin);
[[nodiscard]] std::string text_of(const Position& position);

}  // namespace urchin::project
