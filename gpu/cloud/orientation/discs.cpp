#include "gpu/cloud/orientation/ball_fit.hpp"
#include "gpu/cloud/orientation/guidance.hpp"

namespace urchin::cloud {

template <>
RawVector<Disc> sample_discs<gpu::this_backend>(const Surface& surface, const Solids& solids) {
  const std::size_t stride = surface.size() / most_discs + 1;
  const BallIndex index(*surface.points);
  const BallSearch search = index.search();
  const SurfaceView view = surface.view();
  const bool* closed = solids.closed.data();
  const Plane* oriented = solids.verdict.planes.data();
  const auto discs = gpu::tabulate<Disc>(
      surface.device(), surface.size() / stride, [=] URCHIN_PORTABLE(std::uint32_t sample) {
        const std::size_t slot = sample * stride;
        const Sheet sheet = view.sheets[slot];
        if (sheet.area == 0) return Disc{};
        // Wide enough to see past scan lines, and the steps in a depth camera's ranges.
        const float radius = std::max(3 * std::sqrt(view.squared_reach[slot]), 1.5F * sheet.radius);
        const BallSums sums = search.gather(sheet.position, radius);
        const PrincipalPlane fit = sums.plane(sheet.position);
        // At a border, part of the ball is empty: half, where its points' mean is 0.29 radii off centre.
        const Vec3 mean = sums.offset * (1 / std::max(sums.weight, 1.0F));
        const Vec3 sideways = mean - fit.plane.normal * dot(mean, fit.plane.normal);
        const float filled = std::max(1 - 1.7F * std::sqrt(dot(sideways, sideways)) / radius, 0.25F);
        const float area =
            filled * pi_f / 3 * radius * radius / std::max(sums.weight, 1.0F) * static_cast<float>(stride);
        const Sides unless_closed = sheet.in_wall() ? Sides::wall : Sides::open;
        return Disc{sheet.position,
                    fit.plane.normal,
                    area,
                    fit.roughness(),
                    closed[slot] ? Sides::solid : unless_closed,
                    (closed[slot] ? oriented : view.planes)[slot].normal};
      });
  return discs.download();
}

}  // namespace urchin::cloud
