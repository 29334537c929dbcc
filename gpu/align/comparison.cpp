// One step of symmetric ICP (Rusinkiewicz, 2019) for many poses at once, and what speaks for and against
// each.

#include "gpu/align/stages.hpp"
#include "gpu/align/thresholds.hpp"
#include "gpu/cloud/search/queries.hpp"

namespace urchin::align {
namespace {

using std::uint32_t;

struct alignas(16) Pairing {
  Vec3 place;  ///< From the trial's centre.
  float height;
  Vec3 normal;
  float weight;
  float fit;
  float conflict;
  float overlapping;
  float padding;
};

struct PairProbe {
  cloud::BoxArrays tree;
  const Site* fixed;
  const Site* moving;
  const Trial* trials;
  uint32_t moving_count;
  uint32_t probes;
  float fixed_share;  ///< Of a pair's normal.
  float agreement_limit;
  PairNormal wanted;

  URCHIN_PORTABLE Pairing operator()(uint32_t index) const {
    const Trial& trial = trials[index / probes];
    const Site own = moving[std::uint64_t{index % probes} * moving_count / probes];
    const Vec3 place = trial.motion.of(own.position);
    const uint32_t slot = own.weight > 0 ? cloud::nearest_slot(tree, place, trial.reach) : +cloud::no_row;
    if (slot == cloud::no_row || fixed[slot].weight == 0) return {};
    const Site other = fixed[slot];
    Vec3 normal = trial.motion.of_direction(own.normal);
    normal = normal * ((dot(normal, other.normal) < 0 ? -1.0F : 1.0F) / std::sqrt(dot(normal, normal)));
    const float agreement = dot(normal, other.normal);
    Vec3 mean = other.normal * fixed_share + normal * (1 - fixed_share);
    mean = mean * (1 / std::sqrt(dot(mean, mean)));
    const Vec3 offset = place - other.position;
    const float height = dot(offset, mean);
    const float over = dot(offset, other.normal);
    const float squared_aside = dot(offset, offset) - over * over;
    const float squared_reach = other.reach * other.reach;
    // Beyond a border, the other scan says nothing.
    const bool is_over = squared_aside < (other.reach < 0 ? 0.08F : 0.3F) * squared_reach;
    const float closeness = std::max(1 - height * height / (trial.height * trial.height), 0.0F);
    const bool agrees = agreement > agreement_limit;
    Pairing pairing{place - trial.centre,
                    height,
                    wanted == PairNormal::mean ? mean : (normal - other.normal) * 0.5F,
                    0,
                    0,
                    0,
                    0,
                    0};
    if (agrees && (is_over || squared_aside < trial.height * trial.height))
      pairing.weight = closeness * closeness;
    pairing.overlapping = closeness > 0 && squared_aside < 0.3F * squared_reach ? 1 : 0;
    if (!is_over) return pairing;
    pairing.fit = agrees ? closeness * own.weight : 0;
    pairing.conflict = (!agrees || closeness == 0) && other.reach > 0 && own.reach > 0 ? own.weight : 0;
    return pairing;
  }
};

struct SumPairings {
  static constexpr uint32_t run_length = 64;

  const Pairing* pairings;
  uint32_t probes;
  uint32_t runs;  ///< For each trial.

  URCHIN_PORTABLE Comparison operator()(uint32_t run) const {
    Comparison sums{};
    const Pairing* const own = pairings + std::size_t{run / runs} * probes;
    for (uint32_t probe = run % runs; probe < probes; probe += runs) {
      const Pairing pairing = own[probe];
      sums.fit += pairing.fit;
      sums.conflict += pairing.conflict;
      sums.overlapping += pairing.overlapping;
      sums.overlap_squares += pairing.overlapping * pairing.height * pairing.height;
      if (pairing.weight == 0) continue;
      const Vec3 normal = pairing.normal;
      const Vec3 moment = cross(pairing.place, normal);
      const std::array<float, freedoms> slope{
          moment.x, moment.y, moment.z, normal.x, normal.y, normal.z, dot(pairing.place, normal)};
      for (std::size_t row = 0; row < freedoms; ++row) {
        sums.gradient[row] += pairing.weight * slope[row] * pairing.height;
        for (std::size_t column = 0; column <= row; ++column)
          sums.information[row * (row + 1) / 2 + column] += pairing.weight * slope[row] * slope[column];
      }
      sums.weight += pairing.weight;
      sums.squares += pairing.weight * pairing.height * pairing.height;
      sums.positions = sums.positions + pairing.place * pairing.weight;
      sums.position_squares += dot(pairing.place, pairing.place) * pairing.weight;
    }
    return sums;
  }
};

}  // namespace

template <>
RawVector<Comparison> compare_levels<gpu::this_backend>(const Level& fixed, const Level& moving,
                                                        std::span<const Trial> trials, uint32_t probes,
                                                        PairNormal normal) {
  gpu::Device& device = *fixed.sites.device();
  const auto uploaded = Buffer<Trial>::to_read(device, trials);
  // Where only one level's normals are exact, its planes are the surface.
  const float fixed_share =
      0.5F + (fixed.has_exact_normals ? 0.5F : 0) - (moving.has_exact_normals ? 0.5F : 0);
  const auto pairings = gpu::tabulate<Pairing>(
      device, trials.size() * probes,
      PairProbe{fixed.tree.arrays(), fixed.sites.data(), moving.sites.data(), uploaded.data(),
                static_cast<uint32_t>(moving.sites.size()), probes, fixed_share, least_agreement, normal});
  const uint32_t runs = (probes + SumPairings::run_length - 1) / SumPairings::run_length;
  return gpu::tabulate<Comparison>(device, trials.size() * runs, SumPairings{pairings.data(), probes, runs})
      .download();
}

}  // namespace urchin::align
