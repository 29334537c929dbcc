#pragma once

#include "gpu/cloud/draft.hpp"
#include "gpu/mesh/mesh.hpp"

namespace urchin::mesh {

/// A coarse mesh of the draft as it has been edited, from an even sample of its points that is small enough
/// for its device to mesh at once. The options' cell and trim distance grow to suit that sample.
[[nodiscard]] MeshResult preview_mesh(const cloud::Draft& draft, MeshOptions options, Progress& progress);

/// The distance between the model's points, where it is typical.
[[nodiscard]] float typical_spacing(const cloud::Model& model);

/// Every so many points along the curve.
template <gpu::Backend B>
OrientedPoints sample_draft(const cloud::Draft& draft, std::size_t stride);

}  // namespace urchin::mesh
