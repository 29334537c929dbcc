#pragma once

#include <array>

#include "gpu/project/work.hpp"

namespace urchin::project {

/// The fields that say how the surface lies.
inline constexpr std::array<std::string_view, 4> relief_names{"slope", "dip", "dip_direction", "roughness"};

/// Adds those of them that are named, from the item's normals as they are. `up` is of unit length.
void add_relief_fields(std::span<const std::string> names, Vec3 up, Work& work);

}  // namespace urchin::project
