#pragma once

#include <span>

#include "core/cloud/guides.hpp"
#include "gpu/cloud/orientation/oriented_normals.hpp"

// Signs from outside the surface: sensors, the vertical, a file's normals and the user's pins.

namespace urchin::cloud {

// By slot, the cosine between the surface's normal and a guide; zero where there is none.

template <Backend B>
Buffer<float> facing_sensors(const Surface& surface, std::span<const SensorPosition> sensors);
template <Backend B>
Buffer<float> facing_up(const Surface& surface, Vec3 up);
template <Backend B>
Buffer<float> facing_normals(const Surface& surface, std::span<const Vec3> by_row, const Progress& progress);

/// The points with a plane for which `cosines` has nothing to say.
template <Backend B>
std::size_t count_unguided(const Surface& surface, const Buffer<float>& cosines);

/// Every point takes the sign of its cosine. Those without one follow their neighbours, and
/// `otherwise`, unless that is null.
template <Backend B>
OrientedNormals apply_hard_constraint(const Surface& surface, const Votes& votes, Buffer<float> cosines,
                                      const OrientedNormals* otherwise, const Progress& progress);

/// Patches follow their neighbours, and two kinds of evidence that are only likely, each from -1 to 1:
/// the views that see a point, and far less, the disc that stands for it.
template <Backend B>
OrientedNormals follow_views(const Surface& surface, const Votes& votes, const Buffer<float>& by_views,
                             const Buffer<float>& by_discs, const Progress& progress);

/// Flips what is connected to each pin to agree with it, as one; two pins that disagree share it.
template <Backend B>
void follow_pins(const Surface& surface, const Votes& votes, std::span<const Pin> pins,
                 OrientedNormals& oriented, const Progress& progress);

/// Gives the pinned rows exactly their normals, and full confidence. Returns how many are on no surface.
template <Backend B>
std::size_t place_pins(const Surface& surface, std::span<const Pin> pins, Buffer<Plane>& planes,
                       Buffer<float>& confidence);

}  // namespace urchin::cloud
