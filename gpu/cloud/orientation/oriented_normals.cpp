#include "gpu/cloud/orientation/oriented_normals.hpp"

#include "gpu/cloud/orientation/ballot.hpp"
#include "gpu/cloud/surface/ball_fit.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

Buffer<float> own_ratings(const Surface& surface, Ballot ballot, const float* support) {
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const Sheet sheet = ballot.view.sheets[slot];
    if (sheet.area == 0) return 0.0F;
    const float flatness = 1 - 0.5F * sheet.roughness * sheet.roughness;
    return ballot.majority(slot) * flatness * (sheet.in_wall() ? sheet.side : 1) *
           (support == nullptr ? 1 : support[slot]);
  });
}

/// A leaf of the spatial tree, as one mass: the number of its points that lie on a seam.
struct SeamMass {
  const Point* points;
  const uint32_t* objectors;
  uint32_t count;

  constexpr Mass operator()(uint32_t leaf) const {
    Mass seam{{0, 0, 0}, 0};
    for (uint32_t slot = leaf * leaf_size; slot < std::min((leaf + 1) * leaf_size, count); ++slot) {
      if (objectors[slot] != slot) seam = {points[slot].position, seam.mass + 1};
    }
    return seam;
  }
};

/// A patch that is the wrong way round agrees with itself, and only its edge shows. So doubt spreads
/// from seams over about 1% of the surface. By slot: 1 where a whole seam passes near, 0 far from any.
Buffer<float> nearness_to_seams(const Surface& surface, const uint32_t* objectors) {
  const Point* points = surface.points->data();
  const auto count = static_cast<uint32_t>(surface.size());
  const Clusters seams(surface.device(), (count + leaf_size - 1) / leaf_size,
                       SeamMass{points, objectors, count});
  const ClusterArrays tree = seams.arrays();
  const float area =
      geometric_mean<gpu::this_backend>(surface.device(), areas_of<gpu::this_backend>(surface));
  const float points_across = std::sqrt(0.01F * static_cast<float>(count) / pi_f);
  const float radius = std::max(points_across * std::sqrt(area), 1e-18F);
  return gpu::tabulate<float>(surface.device(), count, [=] URCHIN_PORTABLE(uint32_t slot) {
    const Vec3 position = points[slot].position;
    float near = 0;
    const auto judge = [&](const Ball& ball) { return BallSearch::judge(ball, position, radius); };
    walk_together(tree, by_ball(tree, judge), [&](uint32_t entry) {
      const Vec3 offset = tree.balls[entry].centre - position;
      near += tree.masses[entry] * BallSums::falloff(offset, 1 / (radius * radius));
    });
    return std::min(near / points_across, 1.0F);
  });
}

/// By slot, from 0 to 1: how well a point's neighbourhood bears out its sign. `support` may be empty.
Buffer<float> rate_locally(const Surface& surface, const Votes& votes, const Signs& signs,
                           const Buffer<float>& support) {
  const SurfaceView view = surface.view();
  const Buffer<float> own_buffer = own_ratings(surface, {view, votes.data(), signs.data()}, support.data());
  const float* own = own_buffer.data();
  // A sign is no surer than those that it was inferred from.
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    float around = own[slot];
    for (uint32_t rank = 0; rank < view.ranks; ++rank) around += own[view.neighbour(slot, rank)];
    return std::min(own[slot], around / static_cast<float>(view.ranks + 1));
  });
}

}  // namespace

template <>
Buffer<uint32_t> find_objectors<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                                   const Signs& signs) {
  const Ballot ballot{surface.view(), votes.data(), signs.data()};
  return gpu::tabulate<uint32_t>(surface.device(), surface.size(),
                                 [=] URCHIN_PORTABLE(uint32_t slot) { return ballot.objector(slot); });
}

template <>
Buffer<float> rate_signs<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                            const OrientedNormals& oriented,
                                            const Buffer<uint32_t>& objectors) {
  const Signs sign_buffer = signs_of<gpu::this_backend>(surface, oriented.planes);
  const Buffer<float> local_buffer = rate_locally(surface, votes, sign_buffer, oriented.support);
  const Buffer<float> seam_buffer = nearness_to_seams(surface, objectors.data());
  const std::int8_t* signs = sign_buffer.data();
  const float* near_seam = seam_buffer.data();
  const float* local = local_buffer.data();
  const float* given = oriented.given.data();
  const float* certainty = oriented.certainty.data();
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    // A given sign is in doubt only where the normal's own error could cross it, within about 17 degrees.
    if (given != nullptr && given[slot] * static_cast<float>(signs[slot]) > 0)
      return std::min(std::abs(given[slot]) / 0.3F, 1.0F);
    return local[slot] * (1 - 0.4F * near_seam[slot]) * (certainty == nullptr ? 1 : certainty[slot]);
  });
}

template <>
std::size_t count_uncertain<gpu::this_backend>(const OrientedNormals& oriented) {
  const float* given = oriented.given.data();
  const float* certainty = oriented.certainty.data();
  return gpu::count_where(*oriented.planes.device(), oriented.certainty.size(),
                          [=] URCHIN_PORTABLE(uint32_t slot) {
                            return certainty[slot] < 0.5F && (given == nullptr || given[slot] == 0);
                          });
}

template <>
Buffer<float> signed_by_agreement<gpu::this_backend>(Buffer<float> confidence, const Buffer<Plane>& planes,
                                                     const Buffer<Plane>& others) {
  float* values = confidence.data();
  const Plane* own = planes.data();
  const Plane* other = others.data();
  gpu::for_each_index(*planes.device(), planes.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (dot(own[slot].normal, other[slot].normal) < 0) values[slot] = -values[slot];
  });
  return confidence;
}

template <>
Buffer<Edge> find_doubtful_links<gpu::this_backend>(const Surface& surface, const Buffer<uint32_t>& objectors,
                                                    const Forest& forest) {
  Device& device = surface.device();
  const SurfaceView view = surface.view();
  const uint32_t* objector = objectors.data();
  const Buffer<uint32_t> seam_buffer =
      gpu::indices_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        return objector[slot] > slot || objector[objector[slot]] != slot;  // a mutual objection counts once
      });

  const Edge* edges = forest.edges.data();
  const Buffer<uint32_t> bend_buffer =
      gpu::indices_where(device, forest.edges.size(), [=] URCHIN_PORTABLE(uint32_t index) {
        const auto [from, to] = edges[index];
        const bool on_seam = objector[from] == to || objector[to] == from;
        const bool on_surface = view.sheets[from].area > 0 && view.sheets[to].area > 0;
        return on_surface && !on_seam &&
               std::abs(dot(view.planes[from].normal, view.planes[to].normal)) < 0.5F;
      });

  const uint32_t* seams = seam_buffer.data();
  const uint32_t* bends = bend_buffer.data();
  const std::size_t seam_count = seam_buffer.size();
  return gpu::tabulate<Edge>(device, seam_count + bend_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return index < seam_count ? Edge{seams[index], objector[seams[index]]} : edges[bends[index - seam_count]];
  });
}

}  // namespace urchin::cloud
