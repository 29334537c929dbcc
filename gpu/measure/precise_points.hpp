#pragma once

#include "core/vec3d.hpp"
#include "gpu/cloud/search/queries.hpp"

namespace urchin::measure {
inline namespace URCHIN_BACKEND_NAMESPACE {

inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

inline gpu::Buffer<Vec3> rounded(const gpu::Buffer<Vec3d>& positions) {
  const Vec3d* all = positions.data();
  return gpu::tabulate<Vec3>(*positions.device(), positions.size(),
                             [=] URCHIN_PORTABLE(std::uint32_t row) { return all[row].rounded(); });
}

/// The finite ones, so that neighbouring threads ask about neighbouring places.
inline gpu::Buffer<cloud::Point> along_curve(const gpu::Buffer<Vec3d>& positions, const Progress& progress) {
  return cloud::order_along_curve<gpu::this_backend>(*positions.device(), rounded(positions), progress);
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::measure
