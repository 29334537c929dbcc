#pragma once

#include "gpu/cloud/surface/direction.hpp"
#include "gpu/cloud/winding/dipole_field.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

struct Schedule {
  int rounds;
  float first_widening;  ///< It falls evenly to 1 in the last round.
};

}  // namespace URCHIN_BACKEND_NAMESPACE

/// Improves `strengths` until they point out of the solids that the field's sources enclose, with
/// a length near 1. The field's targets must be its sources.
template <Backend B>
void iterate_winding(const DipoleField& field, Buffer<Vec3>& strengths, const Schedule& schedule,
                     const Progress& progress);

}  // namespace urchin::cloud
