// Signed Boruvka with summed votes. In each round every patch hooks onto the neighbour with which
// it shares the strongest border, and flips if that border's votes are against. The borders that
// remain are re-signed, and parallel ones summed, so that no single wrong vote decides for a large
// patch. A prior is a border with the ground: one extra patch, whose sign is given.

#include "gpu/cloud/orientation/borders.hpp"

namespace urchin::cloud {
namespace {

using std::int64_t;
using std::int8_t;
using std::uint32_t;

constexpr std::size_t border_steps = 4;

/// The slots that may still be roots.
struct Roots {
  const uint32_t* listed;  ///< Null for the first so many.
  std::size_t count;

  constexpr uint32_t operator[](uint32_t index) const { return listed == nullptr ? index : listed[index]; }
};

/// Afterwards each of them hooks straight onto a root.
void hook_patches(Device& device, Patches patches, Roots roots) {
  if (patches.rule == Priors::pinned)
    gpu::for_each_index(device, roots.count,
                        [=] URCHIN_PORTABLE(uint32_t index) { patches.seize(roots[index]); });
  gpu::for_each_index(device, roots.count,
                      [=] URCHIN_PORTABLE(uint32_t index) { patches.hook(roots[index]); });
  gpu::for_each_index(device, roots.count,
                      [=] URCHIN_PORTABLE(uint32_t index) { patches.hand_over(roots[index]); });
  gpu::for_each_index(device, roots.count,
                      [=] URCHIN_PORTABLE(uint32_t index) { patches.flatten(roots[index]); });
}

Buffer<uint32_t> remaining_roots(Device& device, const Link* hooks, Roots roots) {
  Buffer<uint32_t> buffer = gpu::indices_where(device, roots.count, [=] URCHIN_PORTABLE(uint32_t index) {
    return hooks[roots[index]] == link_to(roots[index]);
  });
  uint32_t* kept = buffer.data();
  gpu::for_each_index(device, buffer.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) { kept[index] = roots[kept[index]]; });
  return buffer;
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
  Merger(Device& device, std::size_t count, const Buffer<float>& priors, Priors rule,
         const Progress& progress)
      : device_(device),
        progress_(progress),
        hooks_(device_, count + 1),
        best_(device_, count + 1),
        sums_(device_, count + 1),
        patches_{static_cast<uint32_t>(count), rule, hooks_.data(), best_.data(), sums_.data()} {
    start_patches(device_, patches_, priors.data());
  }

  [[nodiscard]] const Patches& patches() const { return patches_; }

  /// On a surface this leaves about 1.5 borders a point, and each later round a third of them.
  void first_round(const PointBorders& borders) {
    choose_and_hook(borders, patches_.ground);
    table_ = sum_borders(device_, borders, patches_.ground, patches_, std::size_t{5} * patches_.ground / 2,
                         progress_);
  }

  /// In place of the first round, for patches that are no points.
  void take_borders(const Buffer<Border>& borders) {
    table_ = sum_borders(device_, PatchBorders{borders.data()}, borders.size(), patches_, 2 * borders.size(),
                         progress_);
  }

  /// Returns whether there were any borders left.
  bool next_round() {
    const std::size_t left = count_borders(table_);
    const PatchBorders borders{table_.data()};
    choose_and_hook(borders, table_.size());
    if (left > 0) table_ = sum_borders(device_, borders, table_.size(), patches_, 3 * left / 4, progress_);
    return left > 0;
  }

 private:
  template <class Borders>
  void choose_and_hook(Borders borders, std::size_t count) {
    constexpr std::size_t few_roots = gpu::this_backend == Backend::cuda ? 1U << 20U : 1U << 12U;
    gpu::for_each_in_batches(device_, count, border_steps, progress_, gpu::Report::nothing,
                             OfferBorders<Borders>{borders, patches_});
    hook_patches(device_, patches_, roots_);
    if (roots_.count <= few_roots) return;
    listed_roots_ = remaining_roots(device_, patches_.hooks, roots_);
    roots_ = {listed_roots_.data(), listed_roots_.size()};
  }

  Device& device_;
  const Progress& progress_;
  Buffer<Link> hooks_;
  Buffer<Offer> best_;
  Buffer<int64_t> sums_;
  Patches patches_;
  Buffer<Border> table_;
  Buffer<uint32_t> listed_roots_;
  Roots roots_{nullptr, patches_.ground};
};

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
  Merger merger(surface.device(), surface.size(), priors, rule, progress);
  merger.first_round({surface.view(), votes.data()});
  while (merger.next_round()) progress.throw_if_cancelled();
  return read_settlement(surface, merger.patches());
}

template <>
Signs settle_patches<gpu::this_backend>(const Buffer<Border>& borders, const Buffer<float>& priors,
                                        const Progress& progress) {
  Merger merger(*priors.device(), priors.size(), priors, Priors::summed, progress);
  merger.take_borders(borders);
  while (merger.next_round()) progress.throw_if_cancelled();
  const Patches patches = merger.patches();
  return gpu::tabulate<int8_t>(*priors.device(), priors.size(), [=] URCHIN_PORTABLE(uint32_t patch) {
    return static_cast<int8_t>(flips(follow_to_root(patches.hooks, link_to(patch))) ? -1 : 1);
  });
}

}  // namespace urchin::cloud
