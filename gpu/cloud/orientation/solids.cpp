#include "gpu/cloud/orientation/solids.hpp"

#include <cmath>
#include <utility>

#include "gpu/cloud/orientation/pieces.hpp"
#include "gpu/cloud/winding/surface_field.hpp"

namespace urchin::cloud {
namespace {

using std::int8_t;
using std::uint32_t;

constexpr Smoothing on_points{0.2F, 1.5F};
/// A piece that is more open than this encloses no others. A sphere is, with a sixth of it missing.
constexpr float most_openness = 0.17F;
/// A piece that is more open than this is a mere fragment, perhaps of a solid.
constexpr float fragment_openness = 0.6F;
/// A watertight cloud is less open than the first. The share of its points on solids exceeds the second, and
/// the third times its openness besides. Noisy meshes have 0.87 at 0.02; real rooms up to 0.84 at 0.05.
constexpr float most_watertight_openness = 0.05F;
constexpr float least_watertight_share = 0.72F;
constexpr float openness_cost = 4;
/// A dipole's field at its own place holds it as it is, so this much of that is left out.
constexpr float own_field_share = 0.85F;

/// The field of all the points, at their stand-ins.
struct PointField {
  DipoleField field;
  const StandIns* stand_ins;
};

/// What the field of unit dipoles makes of some signs.
struct Enclosure {
  Signs signs;               ///< Zero for a point that is left out.
  Buffer<Reading> readings;  ///< Their `outward` is no longer than 1.
  Buffer<bool> on_solid{};
};

/// Each winding number is carried from the point to its sheet, or its noise would put it inside or outside.
Buffer<Reading> read_windings(const Surface& surface, const PointField& points, const Signs& sign_buffer,
                              const Progress& progress) {
  Buffer<Reading> reading_buffer = points.field.read(surface.planes, sign_buffer, progress);
  Reading* readings = reading_buffer.data();
  const Ball* targets = points.field.targets().data();
  const float* areas = points.field.areas();
  const uint32_t* slots = points.stand_ins->slots.data();
  const SurfaceView view = surface.view();
  const int8_t* signs = sign_buffer.data();
  gpu::for_each_index(surface.device(), reading_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const uint32_t slot = slots[index];
    const auto [outward, winding] = readings[index];
    const float width = targets[index].radius;
    const float own =
        own_field_share * areas[slot] / (width * width) / (4 * pi_f) * static_cast<float>(signs[slot]);
    readings[index] = {direction_of(outward * width - view.planes[slot].normal * own),
                       winding + dot(outward, targets[index].centre - view.sheets[slot].position)};
  });
  return gpu::tabulate<Reading>(surface.device(), surface.size(),
                                SharedReadings(surface, *points.stand_ins, reading_buffer));
}

/// Each surface that encloses a point adds 1 to its winding number if outward, and takes 1 if
/// inward. So at 3/2 or -1/2 it is the point's own surface that is the wrong way round.
constexpr bool is_inside_out(float winding) {
  return (winding > 1.1F && winding < 1.9F) || (winding > -0.8F && winding < -0.2F);
}

/// Reads the field, and turns the patches that it shows to be inside out.
Enclosure enclose(const Surface& surface, const Votes& votes, const PointField& field, Signs sign_buffer,
                  const Progress& progress) {
  Device& device = surface.device();
  Buffer<Reading> reading_buffer = read_windings(surface, field, sign_buffer, progress);
  const Reading* readings = reading_buffer.data();
  int8_t* signs = sign_buffer.data();
  const std::size_t wrong = gpu::count_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return signs[slot] != 0 && is_inside_out(readings[slot].winding);
  });
  const std::size_t present = gpu::count_where(
      device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return signs[slot] != 0; });
  if (100 * wrong > present) {
    const auto priors = gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
      return (is_inside_out(readings[slot].winding) ? -0.02F : 0.02F) * static_cast<float>(signs[slot]);
    });
    reading_buffer = {};
    const Signs settled_buffer =
        settle_signs<gpu::this_backend>(surface, votes, priors, Priors::summed, progress).signs;
    const int8_t* settled = settled_buffer.data();
    gpu::for_each_index(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
      if (signs[slot] != 0) signs[slot] = settled[slot];
    });
    reading_buffer = read_windings(surface, field, sign_buffer, progress);
  }
  return {std::move(sign_buffer), std::move(reading_buffer)};
}

/// The winding number falls short of 1/2 where noise was smoothed over, and where the far side of a
/// thin part has crowded the voters and so shrunk the areas.
Buffer<bool> lie_on_solids(const Surface& surface, const Enclosure& enclosure) {
  const Buffer<bool> opposed_buffer = find_opposed<gpu::this_backend>(surface, enclosure.signs);
  const bool* opposed = opposed_buffer.data();
  const Sheet* sheets = surface.sheets.data();
  const Reading* readings = enclosure.readings.data();
  return gpu::tabulate<bool>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const float winding = readings[slot].winding;
    const bool near_half = winding > 0.15F && winding < 0.7F;
    return sheets[slot].area > 0 && near_half && (winding > 0.3F || sheets[slot].radius > 0 || opposed[slot]);
  });
}

/// Ground, walls and bowls add to the winding numbers around them, and would make a solid beside
/// them look like a cavity. So the pieces that may be whole are judged again without them.
void enclose_apart_from_open(const Surface& surface, const Votes& votes, const PointField& field,
                             const Settlement& local, Enclosure& enclosure, const Progress& progress) {
  constexpr Backend backend = gpu::this_backend;
  Device& device = surface.device();
  const Buffer<bool> closed_buffer = mostly<backend>(surface, local.loose, enclosure.on_solid);
  const Buffer<float> by_field_buffer = openness<backend>(surface, local.loose, enclosure.signs);
  const Buffer<float> by_votes_buffer = openness<backend>(surface, local.loose, local.signs);
  const bool* closed = closed_buffer.data();
  const float* by_field = by_field_buffer.data();
  const float* by_votes = by_votes_buffer.data();
  const int8_t* voted = local.signs.data();
  int8_t* signs = enclosure.signs.data();
  Signs whole_buffer = gpu::tabulate<int8_t>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (closed[slot] && by_field[slot] < most_openness) return signs[slot];
    return by_votes[slot] < most_openness ? voted[slot] : int8_t{0};
  });
  const int8_t* whole = whole_buffer.data();
  const Sheet* sheets = surface.sheets.data();
  const std::size_t open = gpu::count_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return whole[slot] == 0 && sheets[slot].area > 0;
  });
  const std::size_t others = gpu::count_where(
      device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return whole[slot] != 0; });
  if (100 * open < surface.size() || others == 0) return;

  const Enclosure apart = enclose(surface, votes, field, std::move(whole_buffer), progress);
  const int8_t* signs_apart = apart.signs.data();
  const Reading* readings_apart = apart.readings.data();
  Reading* readings = enclosure.readings.data();
  gpu::for_each_index(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (signs_apart[slot] == 0) return;
    signs[slot] = signs_apart[slot];
    readings[slot] = readings_apart[slot];
  });
  enclosure.on_solid = lie_on_solids(surface, enclosure);
}

/// Which pieces are closed, and how sure that is.
Solids judge_pieces(const Surface& surface, const Grouping& pieces, Enclosure& enclosure) {
  Device& device = surface.device();
  Solids solids;
  solids.on_solid = std::move(enclosure.on_solid);
  solids.closed = mostly<gpu::this_backend>(surface, pieces, solids.on_solid);
  const Sheet* sheets = surface.sheets.data();
  const bool* on_solid = solids.on_solid.data();
  const bool* closed = solids.closed.data();
  const Reading* readings = enclosure.readings.data();
  solids.points =
      gpu::count_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return closed[slot]; });
  const std::size_t voting = gpu::count_where(
      device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return sheets[slot].area > 0; });
  const std::size_t watertight =
      gpu::count_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return on_solid[slot]; });
  const Grouping as_one{gpu::filled(device, surface.size(), 0U), 1};
  const float open = openness<gpu::this_backend>(surface, as_one, enclosure.signs).download_at(0);
  solids.openness = open;
  solids.watertight = static_cast<float>(watertight) >
                          (least_watertight_share + openness_cost * open) * static_cast<float>(voting) &&
                      open < most_watertight_openness;
  solids.oriented.support = gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const float misfit = (readings[slot].winding - 0.5F) / 0.3F;
    return sheets[slot].unresolved() || !(std::abs(misfit) < infinity) ? 1 : 1 / (1 + misfit * misfit);
  });
  return solids;
}

/// Lets the field turn the rough planes of oriented normals that have the enclosure's signs.
void refine(const Surface& surface, const Enclosure& enclosure, OrientedNormals& oriented) {
  const Sheet* sheets = surface.sheets.data();
  const Reading* readings = enclosure.readings.data();
  Plane* planes = oriented.planes.data();
  float* support = oriented.support.data();
  gpu::for_each_index(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const Vec3 field = readings[slot].outward;
    if (sheets[slot].unresolved() || field == Vec3{0, 0, 0}) return;
    // In noise the field is less true than the fit, unless it is plainly against it.
    const float cosine = dot(planes[slot].normal, field);
    if (sheets[slot].radius > 0 && sheets[slot].roughness < 0.45F && cosine < 0 && cosine > -0.7F) return;
    support[slot] *= std::min(std::abs(cosine), 1.0F);
    planes[slot] = follow_field(planes[slot], sheets[slot], field);
  });
}

/// A piece with a wide opening is no other's cavity, whatever surrounds it.
void turn_gaping_outward(const Surface& surface, const Grouping& pieces, const Buffer<float>& openness_buffer,
                         Buffer<Plane>& plane_buffer, const Progress& progress) {
  const float* open = openness_buffer.data();
  const auto gapes = [=] URCHIN_PORTABLE(uint32_t slot) {
    return open[slot] >= most_openness && open[slot] < fragment_openness;
  };
  if (gpu::count_where(surface.device(), surface.size(), gapes) == 0) return;
  Buffer<Plane> turned_buffer = gpu::copy_of(surface.device(), plane_buffer);
  turn_outward<gpu::this_backend>(surface.device(), *surface.points, areas_of<gpu::this_backend>(surface),
                                  pieces, turned_buffer, progress);
  const Plane* turned = turned_buffer.data();
  Plane* planes = plane_buffer.data();
  gpu::for_each_index(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (gapes(slot)) planes[slot] = turned[slot];
  });
}

}  // namespace

template <>
Solids find_solids<gpu::this_backend>(const Surface& surface, const Votes& votes, const StandIns& stand_ins,
                                      Buffer<float> priors, const Settlement& local,
                                      const Progress& progress) {
  constexpr Backend backend = gpu::this_backend;
  Signs signs =
      settle_signs<backend>(surface, votes, std::exchange(priors, {}), Priors::summed, progress).signs;
  Enclosure enclosure;
  {
    const PointField field{field_of(surface, sampler_of(surface, 1), on_points, &stand_ins), &stand_ins};
    enclosure = enclose(surface, votes, field, std::move(signs), progress);
    enclosure.on_solid = lie_on_solids(surface, enclosure);
    enclose_apart_from_open(surface, votes, field, local, enclosure, progress);
  }
  const Buffer<float> open = openness<backend>(surface, local.loose, enclosure.signs);
  Solids solids = judge_pieces(surface, local.loose, enclosure);

  solids.oriented.planes = signed_planes<backend>(surface, enclosure.signs);
  refine(surface, enclosure, solids.oriented);
  enclosure = {};
  turn_gaping_outward(surface, local.loose, open, solids.oriented.planes, progress);
  return solids;
}

template <>
void take_solids<gpu::this_backend>(const Solids& solids, OrientedNormals& oriented) {
  Device& device = *solids.closed.device();
  if (oriented.support.empty()) oriented.support = gpu::filled(device, solids.closed.size(), 1.0F);
  const bool* closed = solids.closed.data();
  const Plane* solid_planes = solids.oriented.planes.data();
  const float* solid_support = solids.oriented.support.data();
  Plane* planes = oriented.planes.data();
  float* support = oriented.support.data();
  gpu::for_each_index(device, solids.closed.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (!closed[slot]) return;
    planes[slot] = solid_planes[slot];
    support[slot] = solid_support[slot];
  });
}

}  // namespace urchin::cloud
