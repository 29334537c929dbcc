#pragma once

#include <string>

#include "core/placement.hpp"
#include "gpu/project/operation.hpp"

namespace urchin::project {

/// The item's own file; or, for a sample or an item that a step made, a PLY file that it must be exported to.
[[nodiscard]] std::filesystem::path input_of_command(const Item& item);

/// The `urchin-cli` line, for a POSIX shell, that takes a step on that file.
[[nodiscard]] std::string command_for(const Call& call, const Item& item, Placement placement);

/// As `parse_pin` and `parse_viewpoint` read them.
[[nodiscard]] std::string text_of(const cloud::Pin& pin);
[[nodiscard]] std::string text_of(const Position& position);

}  // namespace urchin::project
