#pragma once

#include "gpu/cloud/orientation/oriented_normals.hpp"

// Signs from the winding number, which knows inside from outside wherever a surface is closed.

namespace urchin::cloud {

/// The iteration alone, on every point and from nothing.
template <Backend B>
OrientedNormals wind_surface(const Surface& surface, const Progress& progress);

/// The points at which the next two read their fields.
template <Backend B>
StandIns stand_ins_for_fields(const Surface& surface);

/// Runs the iteration on a sample of the points. Each point leans with the field that results, the
/// more firmly the nearer the iteration came to a solid there.
template <Backend B>
Buffer<float> lean_with_field(const Surface& surface, const StandIns& stand_ins, const Progress& progress);

struct Solids {
  OrientedNormals oriented;  ///< Counts only where `closed`.
  Buffer<bool> closed;       ///< By slot: whether the point's piece encloses a volume.
  Buffer<bool> on_solid;     ///< By slot: whether the point's own winding number is about 1/2.
  std::size_t points = 0;    ///< How many are closed.
  float openness = 1;        ///< Of the whole cloud, with the solids' signs.
  bool watertight = false;   ///< Nearly all of the cloud is on solids, and they have no opening.
};

/// Settles the signs with those priors, sees which of the connected pieces of `local` then enclose a
/// volume.
template <Backend B>
Solids find_solids(const Surface& surface, const Votes& votes, const StandIns& stand_ins,
                   Buffer<float> priors, const Settlement& local, const Progress& progress);

/// Gives the points of closed pieces the solids' planes and support.
template <Backend B>
void take_solids(const Solids& solids, OrientedNormals& oriented);

}  // namespace urchin::cloud
