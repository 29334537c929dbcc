#pragma once

#include <span>
#include <vector>

#include "gpu/cloud/visibility/discs.hpp"

// The places from which a cloud may have been scanned.

namespace urchin::cloud::visibility {

/// A virtual scanner, which sees in all directions.
struct View {
  Vec3 position;
  Vec3 right;  ///< These three are orthonormal, and `ahead` points at the cloud.
  Vec3 up;
  Vec3 ahead;
  /// 1 within the cloud. From afar, depths are divided by this, so that the cloud still fills a depth map.
  float zoom;
  float weight;  ///< Its say in the signs of the points that it sees.
};

/// The ball around the discs' mean that holds nine in ten of them.
struct Bulk {
  Vec3 middle;
  float radius;
};

[[nodiscard]] Bulk bulk_of(std::span<const Disc> discs);
[[nodiscard]] View view_from(Vec3 position, const Bulk& bulk);

/// Views on both sides of the discs that are no rougher than `most_roughness`, and around the whole.
[[nodiscard]] std::vector<View> propose_views(std::span<const Disc> discs, const Bulk& bulk,
                                              float most_roughness);

/// All of a few stations. Of a long trajectory, some that lie nearest to discs from all over the cloud.
[[nodiscard]] std::vector<View> views_at_stations(std::span<const Vec3> stations, std::span<const Disc> discs,
                                                  const Bulk& bulk);

}  // namespace urchin::cloud::visibility
