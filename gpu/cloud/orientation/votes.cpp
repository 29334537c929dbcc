// Two neighbours with normals a and b, a unit step e apart, vote (a.b - 3 (a.e)(b.e))^3, clamped to
// +-1. That is how two dipoles pull on each other: side by side they agree, and one above the other,
// as across a thin wall or a gap, they oppose. The cube leaves the say to pairs that are sure.

#include "gpu/cloud/orientation/votes.hpp"

#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::int8_t;
using std::uint32_t;

/// No position is trusted to within this share of the voters' span. Noise that is too slight to be measured
/// still lifts one of two very near points above the other, and they would pass for the two sides of a wall.
constexpr float least_blur = 0.2F;

struct CastVotes {
  SurfaceView view;
  Walls walls;
  Vote* votes;

  [[nodiscard]] URCHIN_PORTABLE float agreement(Vec3 a, const Sheet& here, Vec3 b, const Sheet& there) const {
    const float parallel = dot(a, b);
    if (here.in_wall() && there.in_wall()) return walls == Walls::two_sided ? std::abs(parallel) : parallel;
    const Vec3 step = there.position - here.position;
    const float least_blur_squared =
        least_blur * least_blur * std::min(here.squared_span(), there.squared_span());
    const float squared_length = dot(step, step) + std::max(here.blur * there.blur, least_blur_squared);
    if (squared_length == 0) return parallel;
    return std::max(-1.0F, std::min(parallel - (walls == Walls::two_sided ? 3.0F : 1.0F) * dot(a, step) *
                                                   dot(b, step) / squared_length,
                                    1.0F));
  }

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    const Vec3 position = view.points[slot].position;
    const Plane plane = view.planes[slot];
    const Sheet sheet = view.sheets[slot];
    for (uint32_t rank = 0; rank < view.ranks; ++rank) {
      const uint32_t other = view.neighbour(slot, rank);
      const Plane other_plane = view.planes[other];
      const Sheet other_sheet = view.sheets[other];
      const float agreed = agreement(plane.normal, sheet, other_plane.normal, other_sheet);
      const int sign = 1 - 2 * static_cast<int>(agreed < 0);
      Vote vote = Vote::of(0, false);
      const float distance = squared_distance(view.points[other].position, position);
      if (sheet.area > 0 && other_sheet.area > 0) {
        // A branch on this could not be predicted.
        const auto mutual = static_cast<uint32_t>(distance < view.squared_reach[other]);
        const float both_ways = distance * static_cast<float>(mutual);
        const float nearness =
            1 - 0.9F * distance / std::max(view.squared_reach[slot], 0x1p-120F) +
            (static_cast<float>(mutual) - 0.9F * both_ways / std::max(view.squared_reach[other], 0x1p-120F));
        const float roughness = std::max(sheet.roughness, other_sheet.roughness) * (1 / 0.15F);
        const float weight = std::abs(agreed * agreed * agreed) * nearness / (1 + roughness * roughness);
        vote = Vote::of(sign * (1 + static_cast<int>(weight * Vote::full)),
                        (mutual & static_cast<uint32_t>(other < slot)) != 0);
      } else if (rank == 0 && sheet.area == 0 && plane.defined() && other_plane.defined()) {
        // With this one vote, an outlier follows a surface but cannot join two.
        vote = Vote::of(dot(plane.normal, other_plane.normal) < 0 ? -1 : 1, false);
      }
      votes[TiledLayout{view.ranks}.at(slot, rank)] = vote;
    }
  }
};

struct HoldToSigns {
  SurfaceView view;
  const Vote* votes;
  const int8_t* signs;
  Vote* held;

  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    for (uint32_t rank = 0; rank < view.ranks; ++rank) {
      const std::size_t place = TiledLayout{view.ranks}.at(slot, rank);
      const Vote vote = votes[place];
      const int relation = signs[slot] * signs[view.neighbour(slot, rank)];
      held[place] = vote.weight() == 0
                        ? vote
                        : Vote::of(relation * std::max(relation * vote.weight(), 1), vote.repeated());
    }
  }
};

}  // namespace

template <>
Votes cast_votes<gpu::this_backend>(const Surface& surface, Walls walls, const Progress& progress) {
  Votes votes{.walls = walls};
  const SurfaceView view = surface.view();
  votes.table = {surface.device(), TiledLayout{view.ranks}.size_for(surface.size())};
  gpu::for_each_in_batches(surface.device(), surface.size(), 4, progress, gpu::Report::nothing,
                           CastVotes{view, walls, votes.table.data()});
  return votes;
}

template <>
Votes votes_for<gpu::this_backend>(const Surface& surface, const Votes& votes, const Signs& signs) {
  Device& device = surface.device();
  Votes held{{device, votes.table.size()}, votes.walls};
  gpu::for_each_index(device, surface.size(),
                      HoldToSigns{surface.view(), votes.data(), signs.data(), held.table.data()});
  return held;
}

template <>
Buffer<bool> find_opposed<gpu::this_backend>(const Surface& surface, const Signs& signs) {
  const SurfaceView view = surface.view();
  const int8_t* sign = signs.data();
  return gpu::tabulate<bool>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    for (uint32_t rank = 0; rank < view.ranks; ++rank) {
      const uint32_t other = view.neighbour(slot, rank);
      const float cosine = dot(view.planes[slot].normal, view.planes[other].normal);
      if (cosine * static_cast<float>(sign[slot] * sign[other]) < 0) return true;
    }
    return false;
  });
}

template <>
Buffer<Plane> signed_planes<gpu::this_backend>(const Surface& surface, const Signs& signs) {
  const Plane* planes = surface.planes.data();
  const int8_t* sign = signs.data();
  return gpu::tabulate<Plane>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return Plane{planes[slot].normal * sign[slot], planes[slot].curvature};
  });
}

template <>
Signs signs_of<gpu::this_backend>(const Surface& surface, const Buffer<Plane>& planes) {
  const Plane* own = surface.planes.data();
  const Plane* oriented = planes.data();
  return gpu::tabulate<int8_t>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return static_cast<int8_t>(dot(own[slot].normal, oriented[slot].normal) < 0 ? -1 : 1);
  });
}

template <>
void match_sides<gpu::this_backend>(Buffer<Plane>& planes, const Buffer<Plane>& models) {
  Plane* own = planes.data();
  const Plane* model = models.data();
  gpu::for_each_index(*planes.device(), planes.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (dot(own[slot].normal, model[slot].normal) < 0) own[slot].normal = own[slot].normal * -1;
  });
}

template <>
Buffer<Plane> settled_planes<gpu::this_backend>(const Surface& surface, const Settlement& settlement,
                                                const Progress& progress) {
  Buffer<Plane> planes = signed_planes<gpu::this_backend>(surface, settlement.signs);
  turn_outward<gpu::this_backend>(surface.device(), *surface.points, areas_of<gpu::this_backend>(surface),
                                  settlement.loose, planes, progress);
  return planes;
}

}  // namespace urchin::cloud
