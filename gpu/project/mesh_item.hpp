#pragma once

#include "gpu/mesh/mesh.hpp"
#include "gpu/project/inputs.hpp"

// Between a project's items and the mesher's arrays.

namespace urchin::project {

/// With its flips, and its colours if it has any. The item must have normals.
[[nodiscard]] mesh::OrientedPoints oriented_points_of(const Item& item, const LocalPoints& local,
                                                      gpu::Device& device, const Progress& progress);

/// An item with no id or faces yet, in the project's space, and named after the `cloud` that was meshed. Its
/// columns are resident.
[[nodiscard]] Item item_of_vertices(const mesh::MeshResult& result, const cloud::LocalFrame& frame,
                                    const Item& cloud, bool has_colours);

/// `corners` has three rows of the item for each triangle, as int32.
void attach_triangles(Item& item, const Column& corners, const Progress& progress);

}  // namespace urchin::project
