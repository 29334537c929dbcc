#pragma once

#include "core/cloud/local_positions.hpp"
#include "core/project/item.hpp"
#include "gpu/mesh/mesh.hpp"

// Between a project's items and the mesher's arrays.

namespace urchin::project {

/// With its flips, and its colours if it has any. The item must have normals.
[[nodiscard]] mesh::OrientedPoints oriented_points_of(const Item& item, const cloud::LocalPositions& local,
                                                      gpu::Device& device, const Progress& progress);

/// An item with no id yet, in the project's space, and named after the `cloud` that was meshed.
[[nodiscard]] Item item_of_mesh(const mesh::MeshResult& result, const cloud::LocalFrame& frame,
                                const Item& cloud, bool has_colours, const Progress& progress);

}  // namespace urchin::project
