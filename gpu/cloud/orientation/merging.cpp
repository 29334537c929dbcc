// Signed Boruvka with summed votes. In each round every patch hooks onto the neighbour with which
// it shares the strongest border, and flips if that border's votes are against. The borders that
// remain are re-signed, and parallel ones summed, so that no single wrong vote decides for a large
// patch. A leaning is a border with the ground: one extra patch, whose sign is given.

#include <cuda/std/bit>

#include "gpu/cloud/orientation/votes.hpp"
#include "gpu/cloud/stages/signed_links.hpp"

namespace urchin::cloud {
namespace {

using std::int64_t;
using std::int8_t;
using std::uint32_t;
using std::uint64_t;

/// A border's strength above the link across it. Equal borders go to the higher slot, so hooks
/// cannot form cycles longer than two.
using Offer = uint64_t;

URCHIN_PORTABLE Offer offer_of(int64_t weight, uint32_t other) {
  if (weight == 0) return 0;
  const auto strength = cuda::std::bit_cast<uint32_t>(static_cast<float>(weight < 0 ? -weight : weight));
  return Offer{strength} << 32U | link_to(other) | (weight < 0 ? 1U : 0U);
}

/// An entry of a hash table.
struct alignas(16) Border {
  uint64_t patches;  ///< The lower root above the higher; zero for a free entry.
  int64_t weight;
};

/// The borders between single points.
struct PointBorders {
  SurfaceView view;
  const Vote* votes;

  template <class Visitor>
  URCHIN_PORTABLE void visit(uint32_t slot, const Visitor& visitor) const {
    for (uint32_t rank = 0; rank < view.ranks; ++rank) {
      const Vote vote = votes[TiledLayout{view.ranks}.at(slot, rank)];
      if (vote.weight() != 0 && !vote.repeated())
        visitor(slot, view.neighbour(slot, rank), int64_t{vote.weight()});
    }
  }
};

struct PatchBorders {
  const Border* borders;

  template <class Visitor>
  URCHIN_PORTABLE void visit(uint32_t index, const Visitor& visitor) const {
    const Border border = borders[index];
    if (border.weight != 0)
      visitor(static_cast<uint32_t>(border.patches >> 32U), static_cast<uint32_t>(border.patches),
              border.weight);
  }
};

/// Arrays by slot, of which the roots' entries count.
struct Patches {
  uint32_t ground;
  Leanings rule;
  Link* hooks;
  Offer* best;
  int64_t* leanings;

  [[nodiscard]] constexpr bool pinned(uint32_t root) const {
    return rule == Leanings::pinned && leanings[root] != 0;
  }

  [[nodiscard]] URCHIN_PORTABLE Offer choice(uint32_t root) const {
    return root == ground || pinned(root) ? 0 : std::max(best[root], offer_of(leanings[root], ground));
  }

  /// A pinned patch never hooks, so it grows by having its best neighbour hook onto it.
  URCHIN_PORTABLE void seize(uint32_t root) const {
    if (!pinned(root) || best[root] == 0) return;
    const auto link = static_cast<Link>(best[root]);
    gpu::raise_to(best[target_of(link)], ~Offer{0} << 32U | chained(link, link_to(root)));
  }

  URCHIN_PORTABLE void hook(uint32_t root) const {
    const Offer offer = choice(root);
    if (offer == 0) return;
    const auto link = static_cast<Link>(offer);
    const Offer answer = choice(target_of(link));
    // Where two patches chose each other, the lower stays a root.
    if (answer != 0 && target_of(static_cast<Link>(answer)) == root && root < target_of(link)) return;
    hooks[root] = link;
  }

  URCHIN_PORTABLE void hand_over(uint32_t slot) const {
    if (best[slot] != 0) best[slot] = 0;
    if (gpu::load_shared(hooks[slot]) == link_to(slot) || leanings[slot] == 0) return;
    const Link root = follow_to_root(hooks, link_to(slot));
    if (target_of(root) != ground)
      gpu::add_to(leanings[target_of(root)], flips(root) ? -leanings[slot] : leanings[slot]);
    leanings[slot] = 0;
  }
};

template <class Borders>
struct OfferBorders {
  Borders borders;
  Patches patches;

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    borders.visit(index, [this](uint32_t a, uint32_t b, int64_t weight) {
      if (patches.pinned(a) && patches.pinned(b)) return;
      gpu::raise_to(patches.best[a], offer_of(weight, b));
      gpu::raise_to(patches.best[b], offer_of(weight, a));
    });
  }
};

template <class Borders>
struct SumBorders {
  static constexpr uint32_t most_probes = 63;

  Borders borders;
  Patches patches;
  Border* table;
  uint32_t capacity;
  uint32_t* overflow;
  bool first_attempt;

  URCHIN_PORTABLE void insert(uint32_t low, uint32_t high, int64_t weight) const {
    const uint64_t key = uint64_t{low} << 32U | high;
    const uint64_t mixed = key * 0x9E3779B97F4A7C15U;
    const uint64_t hash = (mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93U;
    auto index = static_cast<uint32_t>((hash >> 32U) * capacity >> 32U);
    for (uint32_t probe = 1; probe <= most_probes; ++probe) {
      if (gpu::claim(table[index].patches, key)) {
        gpu::add_to(table[index].weight, weight);
        return;
      }
      index = capacity - index > probe ? index + probe : probe - (capacity - index);
    }
    gpu::store_shared(*overflow, 1);
  }

  URCHIN_PORTABLE void operator()(uint32_t index) const {
    borders.visit(index, [this](uint32_t a, uint32_t b, int64_t weight) {
      const Link first = follow_to_root(patches.hooks, link_to(a));
      const Link second = follow_to_root(patches.hooks, link_to(b));
      const uint32_t low = std::min(target_of(first), target_of(second));
      const uint32_t high = std::max(target_of(first), target_of(second));
      if (low == high || (patches.pinned(low) && patches.pinned(high))) return;
      const int64_t turned = flips(first) == flips(second) ? weight : -weight;
      if (high != patches.ground) {
        insert(low, high, turned);
      } else if (first_attempt) {
        gpu::add_to(patches.leanings[low], turned);
      }
    });
  }
};

void hook_patches(Device& device, Patches patches) {
  if (patches.rule == Leanings::pinned)
    gpu::for_each_index(device, patches.ground, [=] URCHIN_PORTABLE(uint32_t slot) { patches.seize(slot); });
  gpu::for_each_index(device, patches.ground, [=] URCHIN_PORTABLE(uint32_t slot) { patches.hook(slot); });
  gpu::for_each_index(device, patches.ground,
                      [=] URCHIN_PORTABLE(uint32_t slot) { patches.hand_over(slot); });
}

/// Returns the borders of the merged patches, in a table of at least `capacity` entries.
template <class Borders>
Buffer<Border> merge_round(Device& device, Borders borders, std::size_t count, const Patches& patches,
                           std::size_t capacity, const Progress& progress) {
  constexpr std::size_t steps = 4;
  gpu::for_each_in_batches(device, count, steps, progress, gpu::Report::nothing,
                           OfferBorders<Borders>{borders, patches});
  hook_patches(device, patches);
  for (bool first_attempt = true;; first_attempt = false, capacity *= 2) {
    const auto entries = static_cast<uint32_t>(std::clamp<std::size_t>(capacity, 64, 0xFFFFFFFF));
    Buffer<Border> table = gpu::filled(device, entries, Border{0, 0});
    Buffer<uint32_t> overflow = gpu::filled(device, 1, 0U);
    gpu::for_each_in_batches(
        device, count, steps, progress, gpu::Report::nothing,
        SumBorders<Borders>{borders, patches, table.data(), entries, overflow.data(), first_attempt});
    if (overflow.download_at(0) == 0) return table;
  }
}

std::size_t count_borders(const Buffer<Border>& table) {
  const Border* borders = table.data();
  return gpu::count_where(*table.device(), table.size(),
                          [=] URCHIN_PORTABLE(uint32_t index) { return borders[index].weight != 0; });
}

void start_patches(Device& device, Patches patches, const float* leanings) {
  gpu::for_each_index(device, std::size_t{patches.ground} + 1, [=] URCHIN_PORTABLE(uint32_t slot) {
    patches.hooks[slot] = link_to(slot);
    patches.best[slot] = 0;
    const bool leans = leanings != nullptr && slot < patches.ground;
    patches.leanings[slot] = leans ? static_cast<int64_t>(leanings[slot] * Vote::full) : 0;
  });
}

Settlement read_settlement(const Surface& surface, Patches patches) {
  Device& device = surface.device();
  const Plane* planes = surface.planes.data();
  const Buffer<uint32_t> root_buffer =
      gpu::indices_where(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        return patches.hooks[slot] == link_to(slot) && planes[slot].defined() && !patches.pinned(slot);
      });
  Settlement settlement{{device, surface.size()},
                        {gpu::filled(device, surface.size(), no_component), root_buffer.size()}};
  const uint32_t* roots = root_buffer.data();
  uint32_t* pieces = settlement.loose.components.data();
  int8_t* signs = settlement.signs.data();
  gpu::for_each_index(device, root_buffer.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) { pieces[roots[index]] = index; });
  gpu::for_each_index(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const Link link = follow_to_root(patches.hooks, link_to(slot));
    const uint32_t root = target_of(link);
    signs[slot] = flips(link) == (patches.leanings[root] < 0) ? 1 : -1;
    if (root != slot && root != patches.ground) pieces[slot] = pieces[root];
  });
  return settlement;
}

}  // namespace

template <>
Settlement settle_signs<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                           const Buffer<float>& leanings, Leanings rule,
                                           const Progress& progress) {
  Device& device = surface.device();
  const std::size_t count = surface.size();
  Buffer<Link> hooks(device, count + 1);
  Buffer<Offer> best(device, count + 1);
  Buffer<int64_t> sums(device, count + 1);
  const Patches patches{static_cast<uint32_t>(count), rule, hooks.data(), best.data(), sums.data()};
  start_patches(device, patches, leanings.data());

  // On a surface the first round leaves about 1.5 borders a point, and each later one a third of them.
  Buffer<Border> table = merge_round(device, PointBorders{surface.view(), votes.data()}, count, patches,
                                     5 * count / 2, progress);
  for (std::size_t left = count_borders(table); left > 0; left = count_borders(table))
    table = merge_round(device, PatchBorders{table.data()}, table.size(), patches, 3 * left / 4, progress);
  hook_patches(device, patches);
  return read_settlement(surface, patches);
}

}  // namespace urchin::cloud
