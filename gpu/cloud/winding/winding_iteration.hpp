#pragma once

#include "gpu/cloud/winding/dipole_field.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

struct Schedule {
  int rounds;
  float first_widening;  ///< It falls evenly to 1 in the last round.
};

/// Zero for a vector that is too short, or too long, to have a direction.
URCHIN_PORTABLE inline Vec3 direction_of(Vec3 vector) {
  const float squared = dot(vector, vector);
  return squared > 0x1p-120F && squared < infinity ? vector * (1 / std::sqrt(squared)) : Vec3{0, 0, 0};
}

}  // namespace URCHIN_BACKEND_NAMESPACE

/// Improves `strengths` until they point out of the solids that the field's sources enclose, with
/// a length near 1. The field's targets must be its sources.
template <Backend B>
void iterate_winding(const DipoleField& field, Buffer<Vec3>& strengths, const Schedule& schedule,
                     const Progress& progress);

}  // namespace urchin::cloud
