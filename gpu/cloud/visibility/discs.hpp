#pragma once

#include <cstddef>
#include <cstdint>

#include "gpu/cloud/surface/surface.hpp"

// A sample of bounded size that stands for a whole surface.

namespace urchin::cloud::visibility {

struct alignas(16) Disc {
  Vec3 centre;
  float radius;  ///< Of a circle with the area that the disc stands for.
  Vec3 normal;   ///< On the side of the surface's own, which is arbitrary.
  float roughness;
};

/// In curve order.
struct DiscSample {
  Buffer<Disc> discs;
  Buffer<std::uint32_t> slots;  ///< Of the point at each disc's centre.
  Buffer<float> point_areas;    ///< The area of one point there.
};

/// Up to about `most` discs. Points are drawn by the root of their area: drawn by area, the sparse
/// fringe of a scan would decide for its dense middle, and drawn by number it would cast no shadow.
template <Backend B>
DiscSample sample_discs(const Surface& surface, std::size_t most);

/// Fits each disc's plane at the disc's own size, so that the sample is alike for any density of points.
template <Backend B>
void refit_discs(const Surface& surface, DiscSample& sample);

/// By disc: the cosine between its normal and that of its point in `planes`, or zero if that is not `chosen`.
template <Backend B>
Buffer<float> cosines_to(const DiscSample& sample, const Buffer<Plane>& planes, const Buffer<bool>& chosen);

/// By slot: the value of the disc that is nearest, of those beside the point along the curve. With
/// `along_normal`, it is multiplied by the cosine between the two normals.
template <Backend B>
Buffer<float> spread_to_points(const Surface& surface, const DiscSample& sample,
                               std::span<const float> by_disc, bool along_normal);

}  // namespace urchin::cloud::visibility
