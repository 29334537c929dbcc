#include "gpu/cloud/visibility/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/cloud/visibility/depth_maps.hpp"
#include "gpu/cloud/visibility/fitted_weights.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud::visibility {

std::size_t coarse_discs_for(std::size_t points) {
  return std::clamp(points / 2, coarse_discs / 4, coarse_discs);
}

float flat_roughness(std::span<const Disc> discs) {
  std::vector<float> values(discs.size());
  std::ranges::transform(discs, values.begin(), &Disc::roughness);
  const auto bound =
      values.begin() + static_cast<std::ptrdiff_t>(least_flat_share * static_cast<float>(values.size()));
  std::ranges::nth_element(values, bound);
  return std::max(*bound, most_flat_roughness);
}

Sketch sketch_of(const DiscSample& sample, std::span<const Vec3> stations, std::optional<Vec3> viewpoint,
                 std::size_t room, const Progress& progress) {
  const Device& device = *sample.discs.device();
  RawVector<Disc> discs = sample.discs.download();
  const float most_roughness = flat_roughness(discs);
  std::vector<std::uint32_t> flat;
  for (std::uint32_t index = 0; index < discs.size(); ++index) {
    if (discs[index].roughness <= most_roughness) flat.push_back(index);
  }
  // A card works on this while the host places the views.
  const Buffer<float> odds_buffer =
      URCHIN_DISPATCH(device, read_relief, sample.discs, most_roughness, relief_network);

  const Bulk bulk = bulk_of(discs);
  std::vector<View> views = views_at_stations(stations, discs, bulk);
  const std::size_t kept_stations = views.size();
  if (viewpoint) views.push_back(view_from(*viewpoint, bulk));
  std::ranges::copy(propose_views(discs, bulk, most_roughness), std::back_inserter(views));
  Sightings sightings(URCHIN_DISPATCH(device, sight_discs, sample.discs, views, room, progress), discs.size(),
                      std::move(flat));

  const RawVector<float> odds = odds_buffer.download();
  Sides relief(discs.size());
  for (std::size_t index = 0; index < odds.size(); ++index)
    relief[index * relief_stride] = std::tanh(odds[index] / 2);
  return {std::move(discs), sample.point_areas.download(), std::move(relief),   bulk, std::move(views),
          kept_stations,    viewpoint.has_value(),         std::move(sightings)};
}

}  // namespace urchin::cloud::visibility
