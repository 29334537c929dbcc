// One match, with its two normals, fixes a pose but for the side and a turn about the normal. Every other
// match that keeps its distance from it votes for those (Buch, Kiforenko and Kraft, 2017). So a few dozen
// right matches among thousands are enough.

#include <cuda/std/bit>

#include "gpu/align/stages.hpp"
#include "gpu/align/thresholds.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::align {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr uint64_t unmatched = ~uint64_t{0};

URCHIN_PORTABLE uint32_t difference_of(const Descriptor& a, const Descriptor& b) {
  uint32_t sum = 0;
#ifdef __CUDA_ARCH__
  using Words = std::array<uint32_t, Descriptor::size / 4>;
  const auto first = cuda::std::bit_cast<Words>(a);
  const auto second = cuda::std::bit_cast<Words>(b);
  for (uint32_t word = 0; word < first.size(); ++word) sum += __vsadu4(first[word], second[word]);
#else
  for (uint32_t bin = 0; bin < Descriptor::size; ++bin)
    sum += static_cast<uint32_t>(std::abs(a.bins[bin] - b.bins[bin]));
#endif
  return sum;
}

/// Compares one moving site with a run of fixed ones. The best of each site is a difference above a slot.
struct MatchRun {
  static constexpr uint32_t length = gpu::this_backend == Backend::cuda ? 256 : 1U << 30U;

  const Site* fixed;
  const Site* moving;
  const Descriptor* fixed_descriptors;
  const Descriptor* moving_descriptors;
  uint32_t fixed_count;
  uint32_t moving_count;
  Matching matching;
  uint64_t* best;  ///< Of the moving sites, and then of the fixed.

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    const uint32_t slot = index % moving_count;
    const uint32_t first = index / moving_count * length;
    const Descriptor own = moving_descriptors[slot];
    const Vec3 place = matching.start.of(moving[slot].position);
    const bool is_bounded = matching.reach < infinity;
    uint64_t least = unmatched;
    for (uint32_t other = first; other < std::min(first + length, fixed_count); ++other) {
      if (is_bounded && squared_distance(place, fixed[other].position) > matching.reach * matching.reach)
        continue;
      const uint64_t difference = uint64_t{difference_of(own, fixed_descriptors[other])} << 32U;
      least = std::min(least, difference | other);
      gpu::lower_to(best[moving_count + other], difference | slot);
    }
    gpu::lower_to(best[slot], least);
  }
};

struct Ends {
  Vec3 moving;
  Vec3 fixed;
};

/// Axes about a normal, which is the third.
struct Axes {
  Vec3 u;
  Vec3 v;
  Vec3 normal;

  URCHIN_PORTABLE explicit Axes(Vec3 unit)
      : u(cross(unit, std::abs(unit.x) < 0.6F ? Vec3{1, 0, 0} : Vec3{0, 1, 0})), normal(unit) {
    u = u * (1 / std::sqrt(dot(u, u)));
    v = cross(unit, u);
  }
  [[nodiscard]] constexpr Vec3 of(Vec3 vector) const {
    return {dot(u, vector), dot(v, vector), dot(normal, vector)};
  }
};

struct Vote {
  static constexpr uint32_t turns = 32;
  static constexpr uint32_t most_ballots = 1024;

  const Ends* positions;
  const Ends* normals;
  uint32_t count;
  uint32_t seeds;
  Matching matching;
  Consensus* results;

  /// Grows with the angle of (x, y), with no trigonometry.
  static constexpr uint32_t turn_of(float x, float y) {
    const float share = y / ((x < 0 ? -x : x) + (y < 0 ? -y : y) + 1e-30F);
    return static_cast<uint32_t>((x < 0 ? 3 - share : 1 + share) * (turns / 4.0F)) % turns;
  }

  /// Calls `take(side and turn, voter)` for each vote.
  template <class Take>
  URCHIN_PORTABLE void poll(uint32_t seed, const Take& take) const {
    const Ends origin = positions[seed];
    const Axes moving_axes(normals[seed].moving);
    const Axes fixed_axes(normals[seed].fixed);
    for (uint32_t voter = 0; voter < count; ++voter) {
      const Ends offset{positions[voter].moving - origin.moving, positions[voter].fixed - origin.fixed};
      const float square = dot(offset.moving, offset.moving);
      const float excess = square - dot(offset.fixed, offset.fixed);
      // Lengths that differ by d have squares that differ by about 2 d times either.
      const float squared_slack = matching.length_slack * matching.length_slack +
                                  matching.share_slack * matching.share_slack * square;
      if (excess * excess > 4 * squared_slack * square || square < matching.shortest * matching.shortest)
        continue;
      const Vec3 a = moving_axes.of(offset.moving);
      const Vec3 b = fixed_axes.of(offset.fixed);
      const Vec3 own = moving_axes.of(normals[voter].moving);
      const Vec3 other = fixed_axes.of(normals[voter].fixed);
      for (uint32_t side = 0; side < 2; ++side) {
        const float sign = side == 0 ? 1.0F : -1.0F;
        const float rise = a.z * sign - b.z;
        const float x = a.x * b.x + a.y * sign * b.y;
        const float y = a.x * b.y - a.y * sign * b.x;
        const float size = std::sqrt(x * x + y * y);
        if (rise * rise > squared_slack + 0.03F * square || size < 0.05F * square) continue;
        const float cosine = (x * (own.x * other.x + own.y * sign * other.y) +
                              y * (own.x * other.y - own.y * sign * other.x)) /
                                 size +
                             own.z * sign * other.z;
        if (std::abs(cosine) > 0.9F) take(side * turns + turn_of(x, y), voter);
      }
    }
  }

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    const auto seed = static_cast<uint32_t>(uint64_t{index} * count / seeds);
    std::array<uint32_t, std::size_t{2} * turns> votes{};
    std::array<uint32_t, most_ballots> ballots;  // a voter above its choice
    uint32_t cast = 0;
    poll(seed, [&](uint32_t choice, uint32_t voter) {
      ++votes[choice];
      if (cast < most_ballots) ballots[cast++] = voter * 2 * turns + choice;
    });
    const auto next_to = [](uint32_t choice) { return choice / turns * turns + (choice + 1) % turns; };
    uint32_t best = 0;
    for (uint32_t choice = 1; choice < 2 * turns; ++choice)
      best = votes[choice] + votes[next_to(choice)] > votes[best] + votes[next_to(best)] ? choice : best;
    const Ends origin = positions[seed];
    Consensus sums{origin.moving, origin.fixed, votes[best] + votes[next_to(best)], 1, 0, {}, {}, {}};
    for (uint32_t ballot = 0; ballot < cast; ++ballot) {
      const uint32_t choice = ballots[ballot] % (2 * turns);
      if (choice != best && choice != next_to(best)) continue;
      const Ends voter = positions[ballots[ballot] / (2 * turns)];
      const Ends offset{voter.moving - origin.moving, voter.fixed - origin.fixed};
      ++sums.count;
      sums.moving_squares += dot(offset.moving, offset.moving);
      sums.moving = sums.moving + offset.moving;
      sums.fixed = sums.fixed + offset.fixed;
      sums.products = {sums.products[0] + offset.moving * offset.fixed.x,
                       sums.products[1] + offset.moving * offset.fixed.y,
                       sums.products[2] + offset.moving * offset.fixed.z};
    }
    results[index] = sums;
  }
};

RawVector<Consensus> vote_on(const Buffer<uint64_t>& best_buffer, const Level& fixed_level,
                             const Level& moving_level, const Matching& matching, const Progress& progress) {
  gpu::Device& device = *best_buffer.device();
  const uint64_t* best = best_buffer.data();
  const Site* fixed = fixed_level.sites.data();
  const Site* moving = moving_level.sites.data();
  const auto moving_count = static_cast<uint32_t>(moving_level.sites.size());
  const auto slots_of = [=] URCHIN_PORTABLE(uint32_t index) {
    const auto partner = static_cast<uint32_t>(best[index]);
    return index < moving_count ? cloud::Edge{index, partner} : cloud::Edge{partner, index - moving_count};
  };
  const auto is_match = [=] URCHIN_PORTABLE(uint32_t index) {
    if (best[index] == unmatched) return false;
    const cloud::Edge slots = slots_of(index);
    const bool is_repeat = index >= moving_count && static_cast<uint32_t>(best[slots.from]) == slots.to;
    return !is_repeat && moving[slots.from].weight > 0 && fixed[slots.to].weight > 0;
  };
  const Buffer<uint32_t> chosen = gpu::indices_where(device, best_buffer.size(), is_match);
  const uint32_t* matches = chosen.data();
  const auto count = static_cast<uint32_t>(chosen.size());
  const auto positions = gpu::tabulate<Ends>(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    const cloud::Edge slots = slots_of(matches[index]);
    return Ends{moving[slots.from].position, fixed[slots.to].position};
  });
  const auto normals = gpu::tabulate<Ends>(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    const cloud::Edge slots = slots_of(matches[index]);
    return Ends{moving[slots.from].normal, fixed[slots.to].normal};
  });
  const uint32_t seeds = std::min(count, static_cast<uint32_t>(most_seeds));
  Buffer<Consensus> results(device, seeds);
  gpu::for_each_in_batches(device, seeds, count / 8, progress, gpu::Report::nothing,
                           Vote{positions.data(), normals.data(), count, seeds, matching, results.data()});
  return results.download();
}

}  // namespace

template <>
RawVector<Consensus> find_consensus<gpu::this_backend>(DescribedLevel fixed, DescribedLevel moving,
                                                       const Matching& matching, const Progress& progress) {
  gpu::Device& device = *fixed.descriptors.device();
  const auto fixed_count = static_cast<uint32_t>(fixed.descriptors.size());
  const auto moving_count = static_cast<uint32_t>(moving.descriptors.size());
  auto best = gpu::filled(device, fixed_count + moving_count, +unmatched);
  const std::size_t runs = (fixed_count + MatchRun::length - 1) / MatchRun::length;
  gpu::for_each_in_batches(
      device, runs * moving_count, 32, progress, gpu::Report::nothing,
      MatchRun{fixed.level.sites.data(), moving.level.sites.data(), fixed.descriptors.data(),
               moving.descriptors.data(), fixed_count, moving_count, matching, best.data()});
  return vote_on(best, fixed.level, moving.level, matching, progress);
}

}  // namespace urchin::align
