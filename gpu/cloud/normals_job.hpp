#pragma once

#include "gpu/cloud/normals.hpp"
#include "gpu/cloud/orientation/oriented_sample.hpp"

namespace urchin::cloud {

/// Throws if the guides do not suit the options, or a pin has no point.
void require_valid(const Buffer<Vec3>& positions, const NormalsOptions& options, const Guides& guides);

/// Whether rows in one place are to share a slot.
[[nodiscard]] bool merges_duplicates(const NormalsOptions& options, const Guides& guides, std::size_t rows);

/// The job on one device. With a `sample`, sides that the options leave to be inferred follow that.
[[nodiscard]] NormalsResult compute_whole(const Buffer<Vec3>& positions, const NormalsOptions& options,
                                          Tables tables, Progress& progress, const Guides& guides,
                                          const OrientedSample* sample = nullptr);

}  // namespace urchin::cloud
