#pragma once

#include <cstdint>

#include <cuda/std/bit>

#include "gpu/cloud/orientation/votes.hpp"
#include "gpu/cloud/stages/signed_links.hpp"

// The kernels of a round of merging: patches offer their borders, hook, and sum the borders that remain.

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// A border's strength above the link across it. Equal borders go to the higher slot, so hooks
/// cannot form cycles longer than two.
using Offer = std::uint64_t;

URCHIN_PORTABLE inline Offer offer_of(std::int64_t weight, std::uint32_t other) {
  if (weight == 0) return 0;
  const auto strength = cuda::std::bit_cast<std::uint32_t>(static_cast<float>(weight < 0 ? -weight : weight));
  return Offer{strength} << 32U | link_to(other) | (weight < 0 ? 1U : 0U);
}

/// The borders between single points.
struct PointBorders {
  SurfaceView view;
  const Vote* votes;

  template <class Visitor>
  URCHIN_PORTABLE void visit(std::uint32_t slot, const Visitor& visitor) const {
    // Half of them count, and a branch for each would be hard to predict.
    std::uint32_t counting = 0;
    for (std::uint32_t rank = 0; rank < view.ranks; ++rank) {
      const Vote vote = votes[TiledLayout{view.ranks}.at(slot, rank)];
      counting |=
          (static_cast<std::uint32_t>(vote.weight() != 0) & static_cast<std::uint32_t>(!vote.repeated()))
          << rank;
    }
    for (; counting != 0; counting &= counting - 1) {
      const std::uint32_t rank = gpu::lowest_bit(counting);
      visitor(slot, view.neighbour(slot, rank),
              std::int64_t{votes[TiledLayout{view.ranks}.at(slot, rank)].weight()});
    }
  }
};

struct PatchBorders {
  const Border* borders;

  template <class Visitor>
  URCHIN_PORTABLE void visit(std::uint32_t index, const Visitor& visitor) const {
    const Border border = borders[index];
    if (border.weight != 0) visitor(border.one(), border.other(), border.weight);
  }
};

/// Arrays by slot, of which the roots' entries count.
struct Patches {
  std::uint32_t ground;
  Priors rule;
  Link* hooks;
  Offer* best;
  std::int64_t* priors;

  [[nodiscard]] constexpr bool pinned(std::uint32_t root) const {
    return rule == Priors::pinned && priors[root] != 0;
  }

  [[nodiscard]] URCHIN_PORTABLE Offer choice(std::uint32_t root) const {
    return root == ground || pinned(root) ? 0 : std::max(best[root], offer_of(priors[root], ground));
  }

  /// A pinned patch never hooks, so it grows by having its best neighbour hook onto it.
  URCHIN_PORTABLE void seize(std::uint32_t root) const {
    if (!pinned(root) || best[root] == 0) return;
    const auto link = static_cast<Link>(best[root]);
    gpu::raise_to(best[target_of(link)], ~Offer{0} << 32U | chained(link, link_to(root)));
  }

  URCHIN_PORTABLE void hook(std::uint32_t root) const {
    const Offer offer = choice(root);
    if (offer == 0) return;
    const auto link = static_cast<Link>(offer);
    const Offer answer = choice(target_of(link));
    // Where two patches chose each other, the lower stays a root.
    if (answer != 0 && target_of(static_cast<Link>(answer)) == root && root < target_of(link)) return;
    hooks[root] = link;
  }

  URCHIN_PORTABLE void hand_over(std::uint32_t slot) const {
    if (best[slot] != 0) best[slot] = 0;
    const Link root = follow_to_root(hooks, link_to(slot));
    if (target_of(root) == slot || priors[slot] == 0) return;
    if (target_of(root) != ground)
      gpu::add_to(priors[target_of(root)], flips(root) ? -priors[slot] : priors[slot]);
    priors[slot] = 0;
  }

  /// Hooks a slot straight onto its root. Other threads write only such hooks meanwhile.
  URCHIN_PORTABLE void flatten(std::uint32_t slot) const {
    Link link = gpu::load_shared(hooks[slot]);
    for (Link up = gpu::load_shared(hooks[target_of(link)]); target_of(up) != target_of(link);
         up = gpu::load_shared(hooks[target_of(link)]))
      link = chained(link, up);
    gpu::store_shared(hooks[slot], link);
  }
};

template <class Borders>
struct OfferBorders {
  Borders borders;
  Patches patches;

  URCHIN_PORTABLE void operator()(std::uint32_t index) const {
    borders.visit(index, [this](std::uint32_t a, std::uint32_t b, std::int64_t weight) {
      if (patches.pinned(a) && patches.pinned(b)) return;
      gpu::raise_to(patches.best[a], offer_of(weight, b));
      gpu::raise_to(patches.best[b], offer_of(weight, a));
    });
  }
};

template <class Borders>
struct SumBorders {
  static constexpr std::uint32_t most_probes = 128;
  /// The first few probes stay within so many entries of a place that follows the curve, and so in the cache.
  static constexpr std::uint32_t near_probes = 6;
  static constexpr std::uint32_t near_entries = 256;

  Borders borders;
  Patches patches;
  Border* table;
  std::uint32_t capacity;
  std::uint32_t* overflow;
  bool first_attempt;
  /// In 2^32nds.
  std::uint64_t homes_per_slot = (std::uint64_t{capacity - std::min(capacity, +near_entries)} << 32U) /
                                 (std::uint64_t{patches.ground} + 1);

  URCHIN_PORTABLE void insert(std::uint32_t low, std::uint32_t high, std::int64_t weight) const {
    const std::uint64_t key = Border::between(low, high);
    const auto home = static_cast<std::uint32_t>(low * homes_per_slot >> 32U);
    std::uint64_t hash = key * 0x9E3779B97F4A7C15U;
    for (std::uint32_t probe = 0; probe < most_probes; ++probe) {
      hash = (hash ^ hash >> 32U) * 0xD6E8FEB86659FD93U;
      const std::uint64_t index = probe < near_probes
                                      ? home + ((hash >> 32U) * std::min(capacity, +near_entries) >> 32U)
                                      : (hash >> 32U) * capacity >> 32U;
      if (gpu::claim(table[index].patches, key)) {
        gpu::add_to(table[index].weight, weight);
        return;
      }
    }
    gpu::store_shared(*overflow, 1);
  }

  URCHIN_PORTABLE void operator()(std::uint32_t index) const {
    borders.visit(index, [this](std::uint32_t a, std::uint32_t b, std::int64_t weight) {
      const Link first = patches.hooks[a];
      const Link second = patches.hooks[b];
      const std::uint32_t low = std::min(target_of(first), target_of(second));
      const std::uint32_t high = std::max(target_of(first), target_of(second));
      if (low == high || (patches.pinned(low) && patches.pinned(high))) return;
      const std::int64_t turned = flips(first) == flips(second) ? weight : -weight;
      if (high != patches.ground) {
        insert(low, high, turned);
      } else if (first_attempt) {
        gpu::add_to(patches.priors[low], turned);
      }
    });
  }
};

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
