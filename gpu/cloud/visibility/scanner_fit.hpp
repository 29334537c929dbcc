#pragma once

#include <optional>

#include "gpu/cloud/visibility/sketch.hpp"

namespace urchin::cloud::visibility {

struct ScannerFit {
  Vec3 position;
  float explained;  ///< The share of the spread in the logarithms of the points' areas.
};

/// The place near `start`, in front of these sides, from which one scanner would have left the densities
/// of the sketch. Nothing if there is none, as for a merged or thinned cloud.
[[nodiscard]] std::optional<ScannerFit> fit_scanner(const Sketch& sketch, const Sides& sides, Vec3 start);

}  // namespace urchin::cloud::visibility
