// The lattice gives the surface its shape, and the points then give each vertex its place.

#include <numbers>

#include "gpu/cloud/search/queries.hpp"
#include "gpu/mesh/portable.hpp"

namespace urchin::mesh {
namespace {

/// Weighted sums over the points around a vertex.
struct NearbySums {
  float cover = 0;  ///< Of the weights by distance alone.
  float weight = 0;
  Vec3 offset{};
  Vec3 normal{};
  float height = 0;  ///< Of each point's tangent plane over the vertex.
  Vec3 colour{};

  /// On a curve of constant curvature, a chord is at right angles to the sum of the normals at its ends. This
  /// is the move along the mean normal that makes that so, on average, between the vertex and the points.
  [[nodiscard]] URCHIN_PORTABLE float rise() const {
    return (height + dot(offset, direction_of(normal))) / (std::sqrt(dot(normal, normal)) + weight);
  }
};

struct FitVertex {
  cloud::BoxArrays tree;
  const Sample* samples;
  const uint32_t* colours;  ///< By row; may be null.
  const Vec3* normals;
  float cell;
  Vec3* positions;
  Support* support;

  /// `squared_radius` may shrink meanwhile. Outliers are passed over.
  template <class Take>
  URCHIN_PORTABLE void visit_within(Vec3 centre, const float& squared_radius, const Take& take) const {
    cloud::visit_within(tree, centre, squared_radius, [&](uint32_t slot, float square) {
      if (samples[slot].area > 0) take(slot, square);
    });
  }

  [[nodiscard]] URCHIN_PORTABLE uint32_t nearest_to(Vec3 centre) const {
    uint32_t nearest = absent;
    for (float squared_radius = cell * cell; nearest == absent; squared_radius *= 6) {
      visit_within(centre, squared_radius, [&](uint32_t slot, float square) {
        nearest = slot;
        squared_radius = square;
      });
    }
    return nearest;
  }

  [[nodiscard]] URCHIN_PORTABLE Vec3 colour_of(uint32_t slot) const {
    const uint32_t bytes = colours == nullptr ? 0 : colours[tree.points[slot].row];
    return {static_cast<float>(bytes & 255U), static_cast<float>(bytes >> 8U & 255U),
            static_cast<float>(bytes >> 16U & 255U)};
  }

  /// Points that face another way, across an edge or a thin wall, count for little or nothing.
  [[nodiscard]] URCHIN_PORTABLE NearbySums gather(Vec3 centre, Vec3 facing, float radius) const {
    NearbySums sums;
    visit_within(centre, radius * radius, [&](uint32_t slot, float square) {
      const Vec3 normal = samples[slot].normal;
      const float inside = 1 - square / (radius * radius);
      const float agreement = (dot(normal, facing) - least_agreement) / (1 - least_agreement);
      sums.cover += inside * inside;
      if (agreement <= 0) return;
      const float weight = inside * inside * agreement * agreement;
      const Vec3 offset = tree.points[slot].position - centre;
      sums.weight += weight;
      sums.offset = sums.offset + offset * weight;
      sums.normal = sums.normal + normal * weight;
      sums.height += dot(offset, normal) * weight;
      sums.colour = sums.colour + colour_of(slot) * weight;
    });
    return sums;
  }

  URCHIN_PORTABLE void operator()(uint32_t vertex) const {
    const Vec3 centre = positions[vertex];
    const uint32_t nearest = nearest_to(centre);
    const float spacing = std::sqrt(samples[nearest].area);
    const float radius = std::max(fit_in_spacings * spacing, fit_in_radii * samples[nearest].radius);
    const NearbySums sums = gather(centre, normals[vertex], radius);
    Vec3 colour = colour_of(nearest);
    if (sums.weight > 0) {
      // The move fades out where points do, so that it leaves no step.
      constexpr float fading_weight = 0.03F;
      const float rise = std::clamp(sums.rise(), -longest_move * cell, longest_move * cell);
      positions[vertex] =
          centre + direction_of(sums.normal) * (rise * sums.weight / (sums.weight + fading_weight));
      colour = sums.colour * (1 / sums.weight);
    }
    const auto byte = [](float level) {
      return static_cast<uint32_t>(std::min(std::floor(level + 0.5F), 255.0F));
    };
    // Over a disc, the weights by distance average a third.
    support[vertex] = {std::sqrt(squared_distance(tree.points[nearest].position, positions[vertex])), spacing,
                       3 * sums.cover / (std::numbers::pi_v<float> * radius * radius),
                       byte(colour.x) | byte(colour.y) << 8U | byte(colour.z) << 16U};
  }
};

}  // namespace

template <>
void fit_vertices<gpu::this_backend>(Mesh& mesh, const Samples& samples, const Buffer<uint32_t>& colours,
                                     float cell, const Progress& progress) {
  Device& device = *mesh.positions.device();
  const Buffer<Vec3> normals = vertex_normals<gpu::this_backend>(mesh);
  mesh.support = {device, mesh.positions.size()};
  gpu::for_each_in_batches(
      device, mesh.positions.size(), 32, progress, gpu::Report::progress,
      FitVertex{samples.tree.arrays(), samples.by_slot.data(), colours.empty() ? nullptr : colours.data(),
                normals.data(), cell, mesh.positions.data(), mesh.support.data()});
}

}  // namespace urchin::mesh
