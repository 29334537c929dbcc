// Signed Boruvka with summed votes. In each round every patch hooks onto the neighbour with which
// it shares the strongest border, and flips if that border's votes are against. The borders that
// remain are re-signed, and parallel ones summed, so that no single wrong vote decides for a large
// patch. A prior is a border with the ground: one extra patch, whose sign is given.

#include <utility>

#include "gpu/cloud/orientation/borders.hpp"
#include "gpu/cloud/orientation/division.hpp"

namespace urchin::cloud {
namespace {

using std::int64_t;
using std::int8_t;
using std::uint32_t;

constexpr std::size_t border_steps = 4;

void hand_over_priors(Device& device, Patches patches) {
  gpu::for_each_index(device, patches.ground,
                      [=] URCHIN_PORTABLE(uint32_t slot) { patches.hand_over(slot); });
}

void hook_patches(Device& device, Patches patches) {
  if (patches.rule == Priors::pinned)
    gpu::for_each_index(device, patches.ground, [=] URCHIN_PORTABLE(uint32_t slot) { patches.seize(slot); });
  gpu::for_each_index(device, patches.ground, [=] URCHIN_PORTABLE(uint32_t slot) { patches.hook(slot); });
  hand_over_priors(device, patches);
}

/// The borders between the patches as they now are, in a table of at least `capacity` entries.
template <class Borders>
Buffer<Border> sum_borders(Device& device, Borders borders, std::size_t count, const Patches& patches,
                           std::size_t capacity, const Progress& progress) {
  for (bool first_attempt = true;; first_attempt = false, capacity *= 2) {
    const auto entries = static_cast<uint32_t>(std::clamp<std::size_t>(capacity, 64, 0xFFFFFFFF));
    Buffer<Border> table = gpu::filled(device, entries, Border{0, 0});
    Buffer<uint32_t> overflow = gpu::filled(device, 1, 0U);
    gpu::for_each_in_batches(
        device, count, border_steps, progress, gpu::Report::nothing,
        SumBorders<Borders>{borders, patches, table.data(), entries, overflow.data(), first_attempt});
    if (overflow.download_at(0) == 0) return table;
  }
}

template <class Borders>
void choose_and_hook(Device& device, Borders borders, std::size_t count, const Patches& patches,
                     const Progress& progress) {
  gpu::for_each_in_batches(device, count, border_steps, progress, gpu::Report::nothing,
                           OfferBorders<Borders>{borders, patches});
  hook_patches(device, patches);
}

std::size_t count_borders(const Buffer<Border>& table) {
  const Border* borders = table.data();
  return gpu::count_where(*table.device(), table.size(),
                          [=] URCHIN_PORTABLE(uint32_t index) { return borders[index].weight != 0; });
}

void start_patches(Device& device, Patches patches, const float* priors) {
  gpu::for_each_index(device, std::size_t{patches.ground} + 1, [=] URCHIN_PORTABLE(uint32_t slot) {
    patches.hooks[slot] = link_to(slot);
    patches.best[slot] = 0;
    const bool leans = priors != nullptr && slot < patches.ground;
    patches.priors[slot] = leans ? static_cast<int64_t>(priors[slot] * Vote::full) : 0;
  });
}

/// Owns the arrays of the patches, at first one for each point.
class Merger {
 public:
  Merger(const Surface& surface, const Buffer<float>& priors, Priors rule, const Progress& progress)
      : device_(surface.device()),
        progress_(progress),
        hooks_(device_, surface.size() + 1),
        best_(device_, surface.size() + 1),
        sums_(device_, surface.size() + 1),
        patches_{static_cast<uint32_t>(surface.size()), rule, hooks_.data(), best_.data(), sums_.data()} {
    start_patches(device_, patches_, priors.data());
  }

  [[nodiscard]] const Patches& patches() const { return patches_; }
  [[nodiscard]] Buffer<Link> take_hooks() { return std::move(hooks_); }

  /// On a surface this leaves about 1.5 borders a point, and each later round a third of them.
  void first_round(const PointBorders& borders) {
    choose_and_hook(device_, borders, patches_.ground, patches_, progress_);
    table_ = sum_borders(device_, borders, patches_.ground, patches_, std::size_t{5} * patches_.ground / 2,
                         progress_);
  }

  /// Takes up where the parts left off.
  void resume(Contraction done) {
    thrust::copy(gpu::on(device_), done.hooks.data(), done.hooks.end(), hooks_.data());
    done.hooks = {};
    hand_over_priors(device_, patches_);
    table_ = sum_borders(device_, PatchBorders{done.borders.data()}, done.borders.size(), patches_,
                         3 * done.borders.size() / 2, progress_);
  }

  /// Returns whether there were any borders left.
  bool next_round() {
    const std::size_t left = count_borders(table_);
    const PatchBorders borders{table_.data()};
    choose_and_hook(device_, borders, table_.size(), patches_, progress_);
    if (left > 0) table_ = sum_borders(device_, borders, table_.size(), patches_, 3 * left / 4, progress_);
    return left > 0;
  }

  /// Forgets the borders, and says how large their table was.
  std::size_t drop_table() { return std::exchange(table_, {}).size(); }

 private:
  Device& device_;
  const Progress& progress_;
  Buffer<Link> hooks_;
  Buffer<Offer> best_;
  Buffer<int64_t> sums_;
  Patches patches_;
  Buffer<Border> table_;
};

/// Hooks each of the `own` slots straight onto its root, and every other onto itself.
void keep_own_hooks(Device& device, Patches patches, Slots own) {
  Link* hooks = patches.hooks;
  const auto root_buffer = gpu::tabulate<Link>(device, patches.ground, [=] URCHIN_PORTABLE(uint32_t slot) {
    return own.holds(slot) ? follow_to_root(hooks, link_to(slot)) : link_to(slot);
  });
  thrust::copy(gpu::on(device), root_buffer.data(), root_buffer.end(), hooks);
}

Buffer<Border> used_entries(const Buffer<Border>& table) {
  Buffer<Border> used(*table.device(), count_borders(table));
  if (used.empty()) return used;
  thrust::copy_if(gpu::on(*table.device()), table.data(), table.end(), used.data(),
                  [] URCHIN_PORTABLE(const Border& border) { return border.weight != 0; });
  return used;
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
    signs[slot] = flips(link) == (patches.priors[root] < 0) ? 1 : -1;
    if (root != slot && root != patches.ground) pieces[slot] = pieces[root];
  });
  return settlement;
}

}  // namespace

template <>
Settlement settle_signs<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                           const Buffer<float>& priors, Priors rule,
                                           const Progress& progress) {
  Merger merger(surface, priors, rule, progress);
  if (surface.division != nullptr) {
    merger.resume(surface.division->contract(surface, votes, priors, rule));
  } else {
    merger.first_round({surface.view(), votes.data(), 0});
  }
  while (merger.next_round()) progress.throw_if_cancelled();
  return read_settlement(surface, merger.patches());
}

template <>
Contraction contract<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                        const Buffer<float>& priors, Priors rule, int rounds, Slots own,
                                        const Progress& progress) {
  Device& device = surface.device();
  Merger merger(surface, priors, rule, progress);
  merger.first_round({surface.view(), votes.data(), 0});
  for (int round = 1; round < rounds; ++round) merger.next_round();
  const std::size_t capacity = merger.drop_table();
  keep_own_hooks(device, merger.patches(), own);
  // Here the ground is a patch like any other, so that its borders are listed too.
  const Patches plain{no_row, Priors::summed, merger.patches().hooks, nullptr, nullptr};
  Buffer<Border> borders = used_entries(sum_borders(
      device, PointBorders{surface.view(), votes.data(), own.first}, own.count, plain, capacity, progress));
  return {merger.take_hooks(), std::move(borders)};
}

}  // namespace urchin::cloud
