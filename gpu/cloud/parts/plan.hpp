#pragma once

#include <cstddef>
#include <vector>

#include "gpu/cloud/normals.hpp"
#include "gpu/cloud/parts/portion.hpp"
#include "gpu/crew.hpp"

// How a cloud is split, worked out before any worker starts.

namespace urchin::cloud {

struct Plan {
  std::vector<Portion> parts;
  int rounds = 1;  ///< Of merging, that the halos are wide enough for.
};

/// What each worker may take for a cloud of so many `rows`. Throws OutOfMemory, with both figures, if the
/// host cannot hold its share of the job, or a worker not even a small part.
[[nodiscard]] std::size_t room_for_parts(const gpu::Crew& crew, std::size_t rows,
                                         const NormalsOptions& options, Tables tables);

/// As few parts as fit into `room`, and equally many for each worker. `tree` is on the host, and each
/// point is to have `k` neighbours, if there are so many.
[[nodiscard]] Plan plan_parts(const gpu::Crew& crew, std::size_t room, const SpatialTree& tree,
                              std::uint32_t k, const NormalsOptions& options, const Progress& progress);

}  // namespace urchin::cloud
