// In each of four shells around a point, histograms of how high its neighbours lie, how far their normals
// lean, and whether they lean away from it. Two scans may have been given opposite sides, so none is used: a
// point's normal is taken to face the side that more of its neighbours are on.

#include "gpu/align/stages.hpp"
#include "gpu/cloud/search/queries.hpp"

namespace urchin::align {
namespace {

using std::uint32_t;

struct DescribeSite {
  static constexpr uint32_t shells = 4;
  static constexpr uint32_t bins_a_shell = Descriptor::size / shells;

  cloud::BoxArrays tree;
  const Site* sites;
  float radius;
  Descriptor* descriptors;

  /// A value from 0 to 1, shared between two of so many bins.
  struct Share {
    uint32_t bin;
    float next;

    constexpr Share(float value, uint32_t bins) {
      const float place = std::clamp(value, 0.0F, 0.9999F) * static_cast<float>(bins - 1);
      bin = static_cast<uint32_t>(place);
      next = place - static_cast<float>(bin);
    }
  };

  /// The bins are 7 of height, 5 of leaning away and 4 of leaning at all.
  URCHIN_PORTABLE void operator()(uint32_t slot) const {
    const Site own = sites[slot];
    std::array<float, Descriptor::size> sums{};
    float side = 0;
    cloud::visit_within(tree, own.position, radius * radius, [&](uint32_t other, float square) {
      if (square == 0) return;
      const float distance = std::sqrt(square);
      const Vec3 direction = (sites[other].position - own.position) * (1 / distance);
      const float cosine = dot(sites[other].normal, own.normal);
      const float height = dot(direction, own.normal);
      const float away =
          (dot(sites[other].normal, direction) - cosine * height) * (cosine < 0 ? -1.0F : 1.0F);
      const Share shell((distance / radius - 0.25F) / 0.65F, shells);
      const auto add = [&](uint32_t first, Share share) {
        float* const bins = &sums[shell.bin * bins_a_shell + first + share.bin];
        bins[0] += (1 - shell.next) * (1 - share.next);
        bins[1] += (1 - shell.next) * share.next;
        bins[bins_a_shell] += shell.next * (1 - share.next);
        bins[bins_a_shell + 1] += shell.next * share.next;
      };
      add(0, Share(0.5F + 0.62F * height, 7));
      add(7, Share(0.5F + 0.55F * away, 5));
      add(12, Share(std::sqrt(std::max(1 - std::abs(cosine), 0.0F)), 4));
      side += height;
    });
    Descriptor descriptor{};
    for (uint32_t first = 0; first < Descriptor::size; first += bins_a_shell) {
      float count = 1e-6F;
      for (uint32_t bin = 12; bin < bins_a_shell; ++bin) count += sums[first + bin];
      for (uint32_t bin = 0; bin < bins_a_shell; ++bin) {
        const uint32_t mirrored = bin < 7 ? 6 - bin : 18 - bin;
        const float share = sums[first + (side < 0 && bin < 12 ? mirrored : bin)] / count;
        descriptor.bins[first + bin] = static_cast<std::uint8_t>(254 * std::sqrt(share));
      }
    }
    descriptors[slot] = descriptor;
  }
};

}  // namespace

template <>
Buffer<Descriptor> describe_sites<gpu::this_backend>(const Level& level, float radius,
                                                     const Progress& progress) {
  gpu::Device& device = *level.tree.points.device();
  Buffer<Descriptor> descriptors(device, level.sites.size());
  gpu::for_each_in_batches(device, level.sites.size(), 128, progress, gpu::Report::nothing,
                           DescribeSite{level.tree.arrays(), level.sites.data(), radius, descriptors.data()});
  return descriptors;
}

}  // namespace urchin::align
