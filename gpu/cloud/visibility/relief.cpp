#include "gpu/cloud/visibility/relief.hpp"

#include <cmath>

#include "gpu/runtime/warps.hpp"

namespace urchin::cloud::visibility {
namespace {

using std::uint32_t;

constexpr uint32_t shell_bins = relief_kinds * relief_elevations;

constexpr uint32_t one_if(bool condition) { return condition ? 1 : 0; }

using ReliefCounts = std::array<uint32_t, relief_bins>;

/// On a card, several threads count for each image.
struct CountAround {
  static constexpr uint32_t parts = gpu::threads_abreast;

  const Disc* discs;
  uint32_t count;
  float most_roughness;
  uint32_t images;
  ReliefCounts* counts;

  /// `offset` is in radii of the disc. The shells end at 4, 8, 16 and 40 of them.
  [[nodiscard]] URCHIN_PORTABLE uint32_t bin_of(Vec3 offset, Vec3 normal, const Disc& other) const {
    const float distance = std::sqrt(dot(offset, offset));
    const float height = dot(offset, normal);
    const float size = std::abs(height);
    const uint32_t shell =
        one_if(distance >= 4) + one_if(distance >= 8) + one_if(distance >= 16) + one_if(distance >= 40);
    const uint32_t kind =
        other.roughness > most_roughness ? 2 : one_if(std::abs(dot(normal, other.normal)) < 0.85F);
    const uint32_t steps = one_if(size >= 0.15F + 0.03F * distance) *
                           (1 + one_if(size >= 0.3F * distance) + one_if(size >= 0.75F * distance));
    constexpr uint32_t level = relief_elevations / 2;
    return shell * shell_bins + kind * uint32_t{relief_elevations} +
           (height > 0 ? level + steps : level - steps);
  }

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    const uint32_t number = index % images * uint32_t{relief_stride};
    const Disc disc = discs[number];
    if (disc.roughness > most_roughness) return;
    const float over_radius = 1 / disc.radius;
    ReliefCounts own{};
    for (uint32_t other = index / images; other < count; other += parts) {
      if (other != number)
        ++own[bin_of((discs[other].centre - disc.centre) * over_radius, disc.normal, discs[other])];
    }
    for (uint32_t bin = 0; bin < relief_bins; ++bin) {
      if (own[bin] != 0) gpu::add_to(counts[index % images][bin], own[bin]);
    }
  }
};

struct ImageOf {
  const ReliefCounts* counts;

  URCHIN_PORTABLE ReliefImage operator()(uint32_t index) const {
    ReliefImage image{};
    for (uint32_t bin = 0; bin < relief_bins; ++bin) image[bin] = static_cast<float>(counts[index][bin]);
    float few = 2;  // added to a shell's count, so that a nearly empty shell says little
    for (uint32_t first = 0; first < relief_bins; first += shell_bins, few *= 2.6F) {
      float total = few;
      for (uint32_t bin = first; bin < first + shell_bins; ++bin) total += image[bin];
      for (uint32_t bin = first; bin < first + shell_bins; ++bin) image[bin] = std::sqrt(image[bin] / total);
    }
    return image;
  }
};

struct OddsOf {
  ImageOf image_of;
  const ReliefUnit* units;
  uint32_t unit_count;

  URCHIN_PORTABLE float operator()(uint32_t index) const {
    const ReliefImage image = image_of(index);
    float odds = 0;
    for (const ReliefUnit* unit = units; unit != units + unit_count; ++unit) {
      float upright = unit->bias;
      float mirrored = unit->bias;
      for (uint32_t bin = 0; bin < relief_bins; ++bin) {
        const uint32_t elevation = bin % relief_elevations;
        upright += unit->weights[bin] * image[bin];
        mirrored += unit->weights[bin] * image[bin - elevation + (relief_elevations - 1 - elevation)];
      }
      odds += unit->output * (std::max(upright, 0.0F) - std::max(mirrored, 0.0F));
    }
    return odds;
  }
};

Buffer<ReliefCounts> count_around(const Buffer<Disc>& discs, float most_roughness) {
  const auto images = static_cast<uint32_t>((discs.size() + relief_stride - 1) / relief_stride);
  Buffer<ReliefCounts> counts = gpu::filled(*discs.device(), images, ReliefCounts{});
  gpu::for_each_index(
      *discs.device(), std::size_t{images} * CountAround::parts,
      CountAround{discs.data(), static_cast<uint32_t>(discs.size()), most_roughness, images, counts.data()});
  return counts;
}

}  // namespace

template <>
Buffer<ReliefImage> relief_images<gpu::this_backend>(const Buffer<Disc>& discs, float most_roughness) {
  const Buffer<ReliefCounts> counts = count_around(discs, most_roughness);
  return gpu::tabulate<ReliefImage>(*discs.device(), counts.size(), ImageOf{counts.data()});
}

template <>
Buffer<float> read_relief<gpu::this_backend>(const Buffer<Disc>& discs, float most_roughness,
                                             std::span<const ReliefUnit> network) {
  const auto units = Buffer<ReliefUnit>::upload(*discs.device(), network);
  const Buffer<ReliefCounts> counts = count_around(discs, most_roughness);
  return gpu::tabulate<float>(*discs.device(), counts.size(),
                              OddsOf{{counts.data()}, units.data(), static_cast<uint32_t>(units.size())});
}

}  // namespace urchin::cloud::visibility
