#pragma once

#include "gpu/align/refinement.hpp"

namespace urchin::align {

/// What is found once for a scan, whichever it is paired with.
struct PreparedScan {
  Scan sample;
  Scan fine;    ///< Thinned to the fine spacing of its own step.
  double step;  ///< The spacing that leaves it its coarse points.
};

/// Throws an Error if the scan has too few distinct points.
[[nodiscard]] PreparedScan prepare_scan(const Scan& scan, const Progress& progress);

struct PairAlignment {
  Candidate best;
  Doubt doubt;
  double step;
};

/// `given` is where the moving scan now lies in the fixed one's frame.
[[nodiscard]] PairAlignment align_pair(const PreparedScan& fixed, const PreparedScan& moving,
                                       const Pose& given, const Options& options, const Progress& progress);

}  // namespace urchin::align
