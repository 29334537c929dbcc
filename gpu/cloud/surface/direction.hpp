#pragma once

#include <cmath>

#include "core/geometry.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// Zero for a vector that is too short, or too long, to have a direction.
URCHIN_PORTABLE inline Vec3 direction_of(Vec3 vector) {
  const float squared = dot(vector, vector);
  return squared > 0x1p-120F && squared < infinity ? vector * (1 / std::sqrt(squared)) : Vec3{0, 0, 0};
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
