#pragma once

#include <cstdint>
#include <numbers>

#include "gpu/cloud/choices.hpp"
#include "gpu/cloud/stages/stages.hpp"

// The surface that a cloud was sampled from, as far as it can be told before any sign is known.

namespace urchin::cloud {

/// The neighbours that measure a point's share of the surface, and vote on its sign.
inline constexpr std::uint32_t voters = 16;
inline constexpr float pi_f = std::numbers::pi_v<float>;

/// A point's piece of the surface.
struct alignas(16) Sheet {
  Vec3 position;    ///< With the noise across the surface taken out.
  float blur;       ///< How far that position may still be off.
  float area;       ///< Zero for an outlier, and for a point without a plane.
  float radius;     ///< Over which noise was averaged; zero where there was no need.
  float roughness;  ///< The neighbourhood's thickness over its width.
  /// In a thin wall, how sure the point's side is, and its plane faces away from the middle. Else zero.
  float side;

  [[nodiscard]] constexpr bool in_wall() const { return side > 0; }
  /// The radius of a disc of `voters` such pieces.
  [[nodiscard]] constexpr float squared_span() const { return area * (voters / pi_f); }
  /// In a wall that is thinner than its points are apart, which no field can see into.
  [[nodiscard]] constexpr bool unresolved() const { return in_wall() && 50 * blur * blur < squared_span(); }
};

/// What kernels read of a Surface.
struct SurfaceView {
  const Point* points;
  const std::uint32_t* table;
  TiledLayout layout;
  std::uint32_t ranks;  ///< `voters`, or fewer where there are not so many neighbours.
  const float* squared_reach;
  const Plane* planes;
  const Sheet* sheets;

  [[nodiscard]] constexpr std::uint32_t neighbour(std::uint32_t slot, std::uint32_t rank) const {
    return table[layout.at(slot, rank)];
  }
};

/// Refers to the points and neighbours that it was made from. All arrays are by slot.
struct Surface {
  const Buffer<Point>* points = nullptr;
  const Neighbours* neighbours = nullptr;
  Buffer<float> squared_reach{};  ///< To the last voter.
  Buffer<Plane> planes{};
  Buffer<Sheet> sheets{};
  Sampling sampling{};

  [[nodiscard]] Device& device() const { return *points->device(); }
  [[nodiscard]] std::size_t size() const { return points->size(); }
  [[nodiscard]] SurfaceView view() const {
    const TiledLayout layout = neighbours->layout;
    return {points->data(),
            neighbours->table.data(),
            layout,
            std::min(layout.k, +voters),
            squared_reach.data(),
            planes.data(),
            sheets.data()};
  }
};

/// Where a costly value varies slowly, one point computes it and stands in for those around it.
struct StandIns {
  Buffer<std::uint32_t> slots;  ///< Ascending. Each stands in for itself too.
  Buffer<std::uint32_t> of;     ///< By slot: a place in `slots`, or `no_row`.
};

/// Measures the noise, and fits planes over neighbourhoods that are wide enough for it.
template <Backend B>
Surface model_surface(const Buffer<Point>& points, const Neighbours& neighbours, const Progress& progress);

/// Takes the points and `planes` as they are.
template <Backend B>
Surface plain_surface(const Buffer<Point>& points, const Neighbours& neighbours, const Buffer<Plane>& planes);

template <Backend B>
Buffer<float> areas_of(const Surface& surface);

template <Backend B>
Buffer<Plane> copy_planes(const Buffer<Plane>& planes);

}  // namespace urchin::cloud
