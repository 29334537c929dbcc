#include "gpu/cloud/visibility/sightings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <tbb/parallel_for.h>

#include "gpu/cloud/visibility/depth_maps.hpp"
#include "gpu/cloud/visibility/thresholds.hpp"

namespace urchin::cloud::visibility {
namespace {

template <class Value>
SideBits pack_sides(std::span<const Value> by_disc, std::span<const std::uint32_t> flat) {
  const std::vector<std::uint64_t> none((flat.size() + 63) / 64);
  SideBits bits{none, none};
  for (std::size_t word = 0; word < none.size(); ++word) {
    std::uint64_t present = 0;
    std::uint64_t positive = 0;
    for (std::size_t index = std::min(64 * word + 64, flat.size()); index-- > 64 * word;) {
      present = 2 * present + std::uint64_t{by_disc[flat[index]] != 0};
      positive = 2 * positive + std::uint64_t{by_disc[flat[index]] > 0};
    }
    bits.present[word] = present;
    bits.positive[word] = positive;
  }
  return bits;
}

__attribute__((target_clones("popcnt", "default"))) Agreement count_agreement(const SideBits& a,
                                                                              const SideBits& b) {
  int shared = 0;
  int opposite = 0;
  for (std::size_t word = 0; word < a.present.size(); ++word) {
    const std::uint64_t both = a.present[word] & b.present[word];
    shared += std::popcount(both);
    opposite += std::popcount(both & (a.positive[word] ^ b.positive[word]));
  }
  return {shared - opposite, opposite};
}

__attribute__((target_clones("avx2", "default"))) void add_scaled(std::span<float> sums,
                                                                  const std::int8_t* terms, float factor) {
  for (std::size_t index = 0; index < sums.size(); ++index)
    sums[index] += factor * static_cast<float>(terms[index]);
}

}  // namespace

float Agreement::trust() const {
  return std::pow(static_cast<float>(same + 1) / static_cast<float>(same + opposite + 1), purity_power);
}

Agreement agreement(const SideBits& a, const SideBits& b) { return count_agreement(a, b); }

Sightings::Sightings(RawVector<std::int8_t> cosines, std::size_t discs, std::vector<std::uint32_t> flat)
    : cosines_(std::move(cosines)),
      discs_(discs),
      flat_(std::move(flat)),
      seen_(cosines_.size() / discs),
      counts_(seen_.size()) {
  tbb::parallel_for(std::size_t{0}, views(), [this](std::size_t view) {
    seen_[view] = pack_sides(this->cosines(view), flat_);
    counts_[view] = agreement(seen_[view], seen_[view]).same;
  });
}

SideBits Sightings::bits_of(const Sides& sides) const { return pack_sides(std::span(sides), flat_); }

void Sightings::add_view(Sides& sides, std::size_t view, float weight) const {
  add_scaled(sides, cosines(view).data(), weight / full_cosine);
}

Sides Sightings::grown(Sides sides) const {
  const auto all = static_cast<float>(flat_.size());
  // A view gains no more than the new discs that it sees, and those only get fewer.
  std::vector<float> most_gains(views(), all);
  for (std::size_t step = 1; step < most_views; ++step) {
    const SideBits known = bits_of(sides);
    std::size_t best = views();
    float best_gain = least_gain * all;
    for (std::size_t view = 0; view < views(); ++view) {
      if (most_gains[view] <= best_gain) continue;
      const auto [same, opposite] = agreement(seen_[view], known);
      const auto fresh = static_cast<float>(counts_[view] - same - opposite);
      const float cost = growing_penalty * static_cast<float>(opposite);
      most_gains[view] = fresh;
      // A view that shares little with those before it may stand on the wrong side, so it waits.
      const float shared = static_cast<float>(same) + 0.002F * all;
      const float gain = (fresh - cost) * shared / (shared + 0.3F * fresh + cost);
      if (gain <= best_gain) continue;
      best = view;
      best_gain = gain;
    }
    if (best == views()) break;
    add_view(sides, best, 1);
  }
  return sides;
}

Sides Sightings::polished(const Sides& sides) const {
  const SideBits known = bits_of(sides);
  Sides together(discs_);
  for (std::size_t view = 0; view < views(); ++view) {
    const Agreement found = agreement(seen_[view], known);
    if (found.same > 3 * found.opposite) add_view(together, view, found.trust());
  }
  return together;
}

std::vector<Witness> Sightings::witnesses(const SideBits& sides, std::size_t most,
                                          std::span<const std::size_t> passed_over) const {
  struct Candidate {
    Witness witness;
    [[nodiscard]] float gain() const {
      return static_cast<float>(witness.fronts) - explaining_penalty * static_cast<float>(witness.backs);
    }
  };
  std::vector<Candidate> candidates;
  for (std::size_t view = 0; view < views(); ++view) {
    const auto [fronts, backs] = agreement(seen_[view], sides);
    if (std::ranges::count(passed_over, view) == 0) candidates.push_back({{view, fronts, backs}});
  }
  std::vector<Witness> chosen;
  SideBits unseen = sides;
  while (chosen.size() < most) {
    // Gains only fall, so a view whose last gain is beaten need not be counted again.
    const Candidate* best = nullptr;
    float best_gain = least_gain * static_cast<float>(flat_.size());
    for (Candidate& each : candidates) {
      if (each.gain() > best_gain) each.witness.fronts = agreement(seen_[each.witness.view], unseen).same;
      if (each.gain() <= best_gain) continue;
      best = &each;
      best_gain = each.gain();
    }
    if (best == nullptr) break;
    chosen.push_back(best->witness);
    const SideBits& seen = seen_[chosen.back().view];
    for (std::size_t word = 0; word < seen.present.size(); ++word)
      unseen.present[word] &= ~(seen.present[word] & ~(seen.positive[word] ^ sides.positive[word]));
  }
  return chosen;
}

}  // namespace urchin::cloud::visibility
