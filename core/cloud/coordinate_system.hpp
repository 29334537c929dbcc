#pragma once

#include <string>

#include "core/cloud/point_cloud.hpp"

// What a cloud's `crs` means, as PROJ understands it.

namespace urchin::cloud {

/// The `crs` of a LAS file that has these in place of WKT.
inline constexpr std::string_view geotiff_keys = "GeoTIFF keys";

/// As far as its coordinate system says. If that cannot be understood, `notes` is told.
[[nodiscard]] Units units_of_system(const PointCloud& cloud, Notes& notes);

/// Its own WKT, or that of the system that it names by a code; empty if there is neither.
[[nodiscard]] std::string wkt_of(const PointCloud& cloud);

/// False if both have a coordinate system, and those are not known to be the same. Heights count only if both
/// say what they are measured from.
[[nodiscard]] bool may_share_system(const PointCloud& a, const PointCloud& b);

/// Takes it out of the LAS header too.
void drop_system(PointCloud& cloud);

/// The name of its coordinate system, fit to print.
[[nodiscard]] std::string crs_name(const PointCloud& cloud);

}  // namespace urchin::cloud
