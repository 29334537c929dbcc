#include "gpu/measure/roughness.hpp"

#include "gpu/cloud/search/queries.hpp"
#include "gpu/cloud/stages/local_spread.hpp"

namespace urchin::measure {
namespace {

struct MeasureRoughness {
  cloud::Neighbourhoods around;
  float* by_row;

  URCHIN_PORTABLE void operator()(std::uint32_t slot) const {
    const cloud::Point point = around.points[slot];
    const cloud::PrincipalPlane fit =
        cloud::principal_plane(around.spread_at(slot).covariance, point.position);
    // The plane itself takes up three of the points' degrees of freedom.
    const auto count = static_cast<float>(around.layout.k + 1);
    if (fit.plane.defined() && count > 3) by_row[point.row] = std::sqrt(fit.across * count / (count - 3));
  }
};

}  // namespace

template <>
gpu::Buffer<float> measure_roughness<gpu::this_backend>(const gpu::Buffer<Vec3>& positions,
                                                        const Progress& progress) {
  gpu::Device& device = *positions.device();
  const cloud::SpatialTree tree = cloud::tree_over(positions, progress);
  const cloud::Neighbours neighbours = cloud::find_neighbours<gpu::this_backend>(
      device, tree, roughness_neighbours, cloud::Search::tuned, progress);
  auto by_row = gpu::filled(device, positions.size(), std::numeric_limits<float>::quiet_NaN());
  gpu::for_each_in_batches(
      device, tree.points.size(), 4, progress, gpu::Report::nothing,
      MeasureRoughness{{tree.points.data(), neighbours.table.data(), neighbours.layout}, by_row.data()});
  return by_row;
}

}  // namespace urchin::measure
