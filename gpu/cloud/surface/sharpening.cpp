#include "gpu/cloud/surface/sharpening.hpp"

#include <array>
#include <cmath>

#include "gpu/cloud/surface/direction.hpp"

#ifndef __CUDACC__
#include "gpu/cloud/search/cluster_arrays.hpp"
#include "gpu/runtime/lanes.hpp"
#endif

namespace urchin::cloud {
namespace {

using std::uint32_t;

// These were chosen on the nine test meshes, clean and with slight noise. Lengths are in units of the
// distance to a point's last voter.

constexpr int arc_rounds = 3;
/// On an arc the chord is at right angles to the mean of the two normals, which would make this a half.
/// With less, the rounds settle.
constexpr float arc_share = 0.4F;
/// The squared distance at which a neighbour has a quarter of the say of one that is very near.
constexpr float arc_reach = 0.25F;
/// How firmly a normal holds to what it was, in units of one neighbour's say.
constexpr float arc_inertia = 0.03F;
/// A round that turns a normal further than this has met detail that the points are too sparse for.
constexpr float least_arc_cosine = 0.85F;
/// Neighbours within this squared distance give little direction.
constexpr float arc_blindness = 0.002F;

// Arcs magnify noise, so they are fitted only in clean runs of slots. Noise lifts the nearest neighbour off a
// point's plane as far as any other; curvature lifts it far less.
constexpr uint32_t clean_run = 2048;
constexpr float clean_height = 0.02F;
/// The share of the points whose nearest neighbour is under that height. Slight noise leaves 0.6.
constexpr float least_low_share = 0.6F;
/// The share for which it is also under half the height of the ninth. Noise gives 0.3, and clean meshes 0.7.
constexpr float least_lower_share = 0.52F;

constexpr int face_rounds = 2;
/// A fit crosses an edge if it is so many times rougher than a neighbour's.
constexpr float edge_roughness = 6;
/// The roughness that rounding and slight curvature leave on any face.
constexpr float least_face_roughness = 0.002F;
/// So many neighbours must lie on the face with the point.
constexpr float fewest_on_face = 2;

struct LiftOf {
  SurfaceView view;
  const Face* faces;

  /// Of a neighbour, above the plane that is midway between its own and the point's.
  [[nodiscard]] URCHIN_PORTABLE float height(uint32_t slot, uint32_t rank) const {
    const uint32_t other = view.neighbour(slot, rank);
    return 0.5F * std::abs(dot(view.points[other].position - view.points[slot].position,
                               faces[slot].normal + faces[other].normal));
  }

  URCHIN_PORTABLE Lift operator()(uint32_t slot) const {
    if (view.ranks < voters) return Lift::high;
    const float reach = std::sqrt(view.squared_reach[slot]);
    const float nearest = height(slot, 0);
    const float further = height(slot, voters / 2);
    if (std::max(nearest, further) < least_face_roughness * reach) return Lift::none;
    if (nearest < 0.5F * further) return nearest < clean_height * reach ? Lift::low_and_lower : Lift::lower;
    return nearest < clean_height * reach ? Lift::low : Lift::high;
  }
};

struct IsCleanRun {
  const Lift* lifts;
  uint32_t count;

  constexpr bool operator()(uint32_t run) const {
    const uint32_t size = std::min(count, +clean_run);
    const uint32_t first = std::min(run * clean_run, count - size);
    float low = 0;
    float lower = 0;
    for (uint32_t slot = first; slot < first + size; ++slot) {
      const bool both = lifts[slot] == Lift::none || lifts[slot] == Lift::low_and_lower;
      low += both || lifts[slot] == Lift::low ? 1 : 0;
      lower += both || lifts[slot] == Lift::lower ? 1 : 0;
    }
    return low > least_low_share * static_cast<float>(size) &&
           lower > least_lower_share * static_cast<float>(size);
  }
};

/// In noise, and along a scan line, the nearest neighbours show no direction.
constexpr bool is_exact(const Sheet& sheet) { return sheet.area > 0 && sheet.blur == 0; }

struct FitArcs {
  SurfaceView view;
  const Face* normals;
  const bool* clean;

  /// Least squares over the chords e, for e.n = -arc_share e.(n' - n), where n' is the neighbour's normal.
  URCHIN_PORTABLE Face operator()(uint32_t slot) const {
    const Face own = normals[slot];
    if (!clean[slot] || own.roughness == 0) return own;
    const float over_reach = 1 / view.squared_reach[slot];
    const Vec3 position = view.points[slot].position;
    Spread chords{{arc_inertia, arc_inertia, arc_inertia}, {0, 0, 0}};
    Vec3 target = own.normal * arc_inertia;
    for (uint32_t rank = 0; rank < view.ranks; ++rank) {
      const uint32_t other = view.neighbour(slot, rank);
      const Vec3 chord = view.points[other].position - position;
      const Vec3 normal = normals[other].normal;
      const float squared = dot(chord, chord) * over_reach;
      const float say = arc_reach / (arc_reach + squared) * (dot(normal, own.normal) + 2) * (1.0F / 3);
      const float weight = say * say / (squared + arc_blindness) * over_reach;
      chords = chords + Spread::of(chord) * weight;
      target = target - chord * (weight * arc_share * dot(normal - own.normal, chord));
    }
    return solved_face(own, chords, target);
  }

  [[nodiscard]] URCHIN_PORTABLE static Face solved_face(const Face& own, const Spread& chords, Vec3 target) {
    const auto [squares, products] = chords;
    const Vec3 x{squares.x, products.x, products.z};
    const Vec3 y{products.x, squares.y, products.y};
    const Vec3 z{products.z, products.y, squares.z};
    const Vec3 solved =
        direction_of(cross(y, z) * target.x + cross(z, x) * target.y + cross(x, y) * target.z);
    return dot(solved, own.normal) > least_arc_cosine ? Face{solved, own.roughness} : own;
  }
};

#ifndef __CUDACC__
/// `FitArcs` for the eight slots from `first`, whose neighbours lie side by side in the table.
URCHIN_AVX2 void fit_arcs_in_lanes(const FitArcs& arcs, uint32_t first, Face* fitted) {
  using namespace gpu::lanes;
  const SurfaceView& view = arcs.view;
  std::array<uint32_t, count> slots{};
  Floats over_reach{};
  bool any_clean = false;
  for (uint32_t lane = 0; lane < count; ++lane) {
    slots[lane] = first + lane;
    over_reach[lane] = 1 / view.squared_reach[first + lane];
    fitted[first + lane] = arcs.normals[first + lane];
    any_clean = any_clean || arcs.clean[first + lane];
  }
  if (!any_clean) return;
  const Vectors position = gathered(view.points, slots.data());
  const Vectors own = gathered(arcs.normals, slots.data());
  Vectors squares = all(Vec3{arc_inertia, arc_inertia, arc_inertia});
  Vectors products{};
  Vectors target = own * all(arc_inertia);
  for (uint32_t rank = 0; rank < view.ranks; ++rank) {
    const uint32_t* others = view.table + view.layout.at(first, rank);
    const Vectors chord = gathered(view.points, others) - position;
    const Vectors normal = gathered(arcs.normals, others);
    const Floats squared = dot(chord, chord) * over_reach;
    const Floats say = arc_reach / (arc_reach + squared) * (dot(normal, own) + 2) * (1.0F / 3);
    const Floats weight = say * say / (squared + arc_blindness) * over_reach;
    squares = squares + Vectors{chord.x * chord.x, chord.y * chord.y, chord.z * chord.z} * weight;
    products = products + Vectors{chord.x * chord.y, chord.y * chord.z, chord.z * chord.x} * weight;
    target = target - chord * (weight * arc_share * dot(normal - own, chord));
  }
  for (uint32_t lane = 0; lane < count; ++lane) {
    Face& face = fitted[first + lane];
    if (arcs.clean[first + lane] && face.roughness != 0)
      face = FitArcs::solved_face(face, {squares.at(lane), products.at(lane)}, target.at(lane));
  }
}
#endif

Buffer<Face> fit_arcs(Device& device, uint32_t count, const FitArcs& arcs, [[maybe_unused]] Search search) {
#ifndef __CUDACC__
  if (search == Search::tuned && gpu::lanes::has_avx2()) {
    constexpr uint32_t width = gpu::lanes::count;
    Buffer<Face> fitted(device, count);
    gpu::for_each_index(device, count / width,
                        [&](uint32_t packet) { fit_arcs_in_lanes(arcs, packet * width, fitted.data()); });
    for (uint32_t slot = count / width * width; slot < count; ++slot) fitted.data()[slot] = arcs(slot);
    return fitted;
  }
#endif
  return gpu::tabulate<Face>(device, count, arcs);
}

struct SpreadFace {
  SurfaceView view;
  const Face* faces;

  /// 1 for a neighbour on the plane through the point, and 0 from the tolerance on.
  [[nodiscard]] constexpr float on_plane(uint32_t slot, uint32_t rank, Vec3 normal,
                                         float squared_tolerance) const {
    const float height =
        dot(view.points[view.neighbour(slot, rank)].position - view.points[slot].position, normal);
    return std::max(1 - height * height / squared_tolerance, 0.0F);
  }

  URCHIN_PORTABLE Face operator()(uint32_t slot) const {
    const Face own = faces[slot];
    if (own.roughness < edge_roughness * least_face_roughness || !is_exact(view.sheets[slot])) return own;
    float flattest = 1;
    for (uint32_t rank = 0; rank < view.ranks; ++rank)
      flattest = std::min(flattest, faces[view.neighbour(slot, rank)].roughness);
    flattest = std::max(flattest, +least_face_roughness);
    if (own.roughness < edge_roughness * flattest) return own;

    const float squared_tolerance = flattest * flattest * view.squared_reach[slot];
    Vec3 sum{0, 0, 0};
    for (uint32_t rank = 0; rank < view.ranks; ++rank) {
      const Face face = faces[view.neighbour(slot, rank)];
      if (face.roughness > 2 * flattest || dot(face.normal, own.normal) < -0.3F) continue;
      const float through = on_plane(slot, rank, face.normal, squared_tolerance);
      float members = 0;
      for (uint32_t other = 0; other < view.ranks && through > 0; ++other)
        members += through * on_plane(slot, other, face.normal, squared_tolerance);
      if (members > fewest_on_face) sum = sum + face.normal * (members * members);
    }
    const Vec3 normal = direction_of(sum);
    return normal == Vec3{0, 0, 0} ? own : Face{normal, flattest};
  }
};

}  // namespace

template <>
void sharpen<gpu::this_backend>(const Surface& surface, const Buffer<float>& given_buffer,
                                Buffer<Plane>& plane_buffer, Search search, const Progress& progress) {
  Device& device = surface.device();
  const auto count = static_cast<uint32_t>(surface.size());
  const Sheet* sheets = surface.sheets.data();
  const Plane* fits = surface.planes.data();
  Plane* planes = plane_buffer.data();
  auto face_buffer = gpu::tabulate<Face>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    const Vec3 fit = fits[slot].normal;
    return Face{fit * (dot(fit, planes[slot].normal) < 0 ? -1.0F : 1.0F),
                sheets[slot].area > 0 ? sheets[slot].roughness : 1};
  });
  const Buffer<Lift> lifts = gpu::tabulate<Lift>(device, count, LiftOf{surface.view(), face_buffer.data()});
  const auto run_buffer =
      gpu::tabulate<bool>(device, (count + clean_run - 1) / clean_run, IsCleanRun{lifts.data(), count});
  const bool* runs = run_buffer.data();
  const auto clean_buffer = gpu::tabulate<bool>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    return runs[slot / clean_run] && is_exact(sheets[slot]);
  });
  // Winding numbers may have bent the normals. That is a better start than the fit only where it is clean.
  const bool* clean = clean_buffer.data();
  const Face* fitted = face_buffer.data();
  auto arc_buffer = gpu::tabulate<Face>(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    return clean[slot] ? Face{planes[slot].normal, fitted[slot].roughness} : fitted[slot];
  });
  for (int round = 0; round < arc_rounds; ++round) {
    progress.throw_if_cancelled();
    arc_buffer = fit_arcs(device, count, {surface.view(), arc_buffer.data(), clean}, search);
  }
  for (int round = 0; round < face_rounds; ++round) {
    progress.throw_if_cancelled();
    face_buffer = gpu::tabulate<Face>(device, count, SpreadFace{surface.view(), face_buffer.data()});
  }
  const Face* arcs = arc_buffer.data();
  const Face* faces = face_buffer.data();
  const float* given = given_buffer.data();
  gpu::for_each_index(device, count, [=] URCHIN_PORTABLE(uint32_t slot) {
    const Vec3 normal = faces[slot].roughness < arcs[slot].roughness ? faces[slot].normal : arcs[slot].normal;
    // A normal must not turn further than its guide is from side-on.
    const float cosine = dot(normal, planes[slot].normal);
    if (given == nullptr || given[slot] == 0 || given[slot] * given[slot] + cosine * std::abs(cosine) > 1)
      planes[slot].normal = normal;
  });
}

}  // namespace urchin::cloud
