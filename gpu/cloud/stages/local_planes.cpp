#include "gpu/cloud/stages/local_spread.hpp"
#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

struct FitPlane {
  Neighbourhoods around;
  Plane* planes;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    planes[slot] = principal_plane(around.spread_at(slot).covariance, around.points[slot].position).plane;
  }
};

struct HasPlane {
  const Plane* planes;
  constexpr bool operator()(uint32_t slot) const { return planes[slot].defined(); }
};

}  // namespace

template <>
Buffer<Plane> fit_planes<gpu::this_backend>(Device& device, const Buffer<Point>& points,
                                            const Neighbours& neighbours, const Progress& progress) {
  Buffer<Plane> planes(device, points.size());
  gpu::for_each_in_batches(
      device, points.size(), neighbours.layout.k / 4, progress, gpu::Report::progress,
      FitPlane{{points.data(), neighbours.table.data(), neighbours.layout}, planes.data()});
  return planes;
}

template <>
std::size_t count_defined<gpu::this_backend>(Device& device, const Buffer<Plane>& planes) {
  return gpu::count_where(device, planes.size(), HasPlane{planes.data()});
}

}  // namespace urchin::cloud
