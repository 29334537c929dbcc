#pragma once

#include "gpu/cloud/orientation/contraction.hpp"
#include "gpu/cloud/parts/site.hpp"

// The two stages that grow groups of any size. Each part grows its own, and they are joined across the
// seams on the host, where all arguments and results are.

namespace urchin::cloud {

/// As `span_and_align`, and with the same edges.
[[nodiscard]] Forest span_across_seams(Site& site, std::uint32_t k, Buffer<Plane>& planes);

/// The parts' patches, and all the votes between them.
[[nodiscard]] Contraction contract_across_seams(Site& site, const Surface& surface, const Votes& votes,
                                                const Buffer<float>& priors, Priors rule);

}  // namespace urchin::cloud
