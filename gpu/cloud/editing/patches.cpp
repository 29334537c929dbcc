// A patch is what a user would flip as one. Joining every pair that agrees would not do, since one
// chance vote joins two parts. So only the cores join, where all votes are firm and none is against,
// and then the cores grow outward until they meet.

#include <cuda/std/bit>

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/orientation/ballot.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/cloud/orientation/oriented_normals.hpp"
#include "gpu/cloud/orientation/piece_sums.hpp"
#include "gpu/cloud/stages/signed_links.hpp"

namespace urchin::cloud {
namespace {

using std::int64_t;
using std::uint32_t;

/// The higher root hooks onto the lower, so each set ends under its lowest slot in any order of events.
URCHIN_PORTABLE void unite(Link* hooks, uint32_t a, uint32_t b) {
  Link first = link_to(a);
  Link second = link_to(b);
  while (true) {
    first = follow_to_root(hooks, first);
    second = follow_to_root(hooks, second);
    const Link high = std::max(first, second);
    if (first == second || gpu::replace_if(hooks[target_of(high)], high, std::min(first, second))) return;
  }
}

/// Labels each member with the lowest slot that it is joined to by votes above `least`; others get none.
template <class Member, class Least>
Buffer<uint32_t> join_members(const Surface& surface, Ballot ballot, Member is_member, Least least,
                              const Progress& progress) {
  Device& device = surface.device();
  auto hook_buffer = gpu::tabulate<Link>(device, surface.size(),
                                         [] URCHIN_PORTABLE(uint32_t slot) { return link_to(slot); });
  Link* hooks = hook_buffer.data();
  gpu::for_each_in_batches(
      device, surface.size(), 4, progress, gpu::Report::nothing, [=] URCHIN_PORTABLE(uint32_t slot) {
        if (!is_member(slot)) return;
        for (uint32_t rank = 0; rank < ballot.view.ranks; ++rank) {
          const uint32_t other = ballot.view.neighbour(slot, rank);
          if (static_cast<float>(ballot.in_favour(slot, rank)) > least(slot) && is_member(other))
            unite(hooks, slot, other);
        }
      });
  return gpu::tabulate<uint32_t>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return is_member(slot) ? target_of(follow_to_root(hooks, link_to(slot))) : no_component;
  });
}

Buffer<PieceSums> sizes_of(const Grouping& groups) {
  return sum_by_piece(*groups.components.device(), groups,
                      [] URCHIN_PORTABLE(uint32_t /*slot*/) { return PieceSums{1, 0, 0, 0}; });
}

/// Renumbers labels, each of which is the slot of a point that bears it, from 0.
Grouping numbered(const Buffer<uint32_t>& label_buffer) {
  Device& device = *label_buffer.device();
  const uint32_t* labels = label_buffer.data();
  const Buffer<uint32_t> root_buffer = gpu::indices_where(
      device, label_buffer.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return labels[slot] == slot; });
  Grouping groups{gpu::filled(device, label_buffer.size(), no_component), root_buffer.size()};
  const uint32_t* roots = root_buffer.data();
  uint32_t* numbers = groups.components.data();
  gpu::for_each_index(device, root_buffer.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) { numbers[roots[index]] = index; });
  gpu::for_each_index(device, label_buffer.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (labels[slot] != slot && labels[slot] != no_component) numbers[slot] = numbers[labels[slot]];
  });
  return groups;
}

Buffer<uint32_t> find_cores(const Surface& surface, Ballot ballot, const Progress& progress) {
  constexpr float firm = 0.5F;  // of a typical point's support
  constexpr int64_t smallest = 16;
  Device& device = surface.device();
  const auto support_buffer =
      gpu::tabulate<float>(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
        int sum = 0;
        for (uint32_t rank = 0; rank < ballot.view.ranks; ++rank) sum += ballot.in_favour(slot, rank);
        return sum > 1 && ballot.objector(slot) == slot
                   ? static_cast<float>(sum) / static_cast<float>(ballot.view.ranks)
                   : 0.0F;
      });
  const float* support = support_buffer.data();
  const float least = firm * geometric_mean<gpu::this_backend>(device, support_buffer);
  Buffer<uint32_t> label_buffer = join_members(
      surface, ballot, [=] URCHIN_PORTABLE(uint32_t slot) { return support[slot] > least; },
      [=] URCHIN_PORTABLE(uint32_t slot) { return support[slot]; }, progress);

  const Grouping cores = numbered(label_buffer);
  const Buffer<PieceSums> size_buffer = sizes_of(cores);
  const PieceSums* sizes = size_buffer.data();
  const uint32_t* core_of = cores.components.data();
  uint32_t* labels = label_buffer.data();
  gpu::for_each_index(device, surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (core_of[slot] != no_component && sizes[core_of[slot]][0] < smallest) labels[slot] = no_component;
  });
  return label_buffer;
}

/// A point joins the patch that votes most for it, if that is a fair share of all that is said for it.
struct Grow {
  Ballot ballot;
  const uint32_t* labels;

  constexpr uint32_t operator()(uint32_t slot) const {
    if (labels[slot] != no_component) return labels[slot];
    uint32_t label = no_component;
    int best = 0;
    int highest = 0;
    for (uint32_t rank = 0; rank < ballot.view.ranks; ++rank) {
      const int vote = ballot.in_favour(slot, rank);
      const uint32_t offered = labels[ballot.view.neighbour(slot, rank)];
      highest = std::max(highest, vote);
      if (offered == no_component || vote <= best) continue;
      label = offered;
      best = vote;
    }
    return 3 * best >= highest ? label : no_component;
  }
};

constexpr float confidence_steps = 65536;

struct RegionTerms {
  DraftView view;
  ConfidenceView confidence;
  const bool* on_seam;

  constexpr PieceSums operator()(uint32_t slot) const {
    if (!view.exists(slot)) return {};
    const bool decided = view.has(slot, mark::decided);
    return {1, on_seam[slot] ? 1 : 0,
            static_cast<int64_t>(confidence.at(slot, view.marks[slot]) * confidence_steps), decided ? 1 : 0};
  }
};

/// The weight of a point's votes with other regions: against, and in all.
struct BorderVotes {
  DraftView view;
  Ballot ballot;
  const uint32_t* region_of;

  constexpr PieceSums operator()(uint32_t slot) const {
    PieceSums sums{};
    for (uint32_t rank = 0; view.exists(slot) && rank < ballot.view.ranks; ++rank) {
      const uint32_t other = ballot.view.neighbour(slot, rank);
      if (region_of[other] == region_of[slot] || !view.exists(other)) continue;
      const int vote = ballot.in_favour(slot, rank);
      sums[0] += std::max(-vote, 0);
      sums[1] += std::max(-vote, vote);
    }
    return sums;
  }
};

std::vector<Region> regions_of(const Model& model, const Grouping& groups, RegionTerms terms, Ballot ballot) {
  Buffer<PieceSums> sum_buffer = sum_by_piece(model.device(), groups, terms);
  PieceSums* sums = sum_buffer.data();
  const Duplicate* duplicates = model.duplicates.data();
  const uint32_t* region_of = groups.components.data();
  gpu::for_each_index(model.device(), model.duplicates.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const uint32_t slot = duplicates[index].slot;
    if (region_of[slot] == no_component) return;
    const PieceSums term = terms(slot);
    for (std::size_t part = 0; part < term.size(); ++part) {
      if (term[part] != 0) gpu::add_to(sums[region_of[slot]][part], term[part]);
    }
  });
  const RawVector<PieceSums> borders =
      sum_by_piece(model.device(), groups, BorderVotes{terms.view, ballot, region_of}).download();
  std::vector<Region> regions;
  for (const PieceSums& sum : sum_buffer.download()) {
    const auto mean =
        static_cast<float>(sum[2]) / confidence_steps / static_cast<float>(std::max<int64_t>(sum[0], 1));
    const PieceSums& border = borders[regions.size()];
    regions.push_back({static_cast<uint32_t>(regions.size()), static_cast<uint32_t>(sum[0]),
                       static_cast<uint32_t>(sum[1]), mean, 2 * sum[3] > sum[0],
                       static_cast<float>(border[0]) / static_cast<float>(std::max<int64_t>(border[1], 1))});
  }
  return regions;
}

}  // namespace

template <>
Grouping find_patches<gpu::this_backend>(const Surface& surface, const Votes& votes,
                                         const Buffer<Plane>& oriented, const Progress& progress) {
  constexpr int growth_rounds = 8;
  const Signs signs = signs_of<gpu::this_backend>(surface, oriented);
  const Ballot ballot{surface.view(), votes.data(), signs.data()};
  Buffer<uint32_t> label_buffer = find_cores(surface, ballot, progress);
  for (int round = 0; round < growth_rounds; ++round) {
    progress.throw_if_cancelled();
    label_buffer =
        gpu::tabulate<uint32_t>(surface.device(), surface.size(), Grow{ballot, label_buffer.data()});
  }

  // What no core has reached, such as foliage, falls into patches by any vote in favour.
  uint32_t* labels = label_buffer.data();
  const Plane* planes = oriented.data();
  const Buffer<uint32_t> rest_buffer = join_members(
      surface, ballot,
      [=] URCHIN_PORTABLE(uint32_t slot) { return labels[slot] == no_component && planes[slot].defined(); },
      [] URCHIN_PORTABLE(uint32_t /*slot*/) { return 0.0F; }, progress);
  const uint32_t* rest = rest_buffer.data();
  gpu::for_each_index(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    labels[slot] = std::min(labels[slot], rest[slot]);
  });
  return numbered(label_buffer);
}

template <>
Buffer<uint32_t> find_anchors<gpu::this_backend>(const Model& model) {
  Device& device = model.device();
  const Forest& forest = model.forest;
  const Buffer<PieceSums> size_buffer = sizes_of(model.patches);
  Buffer<std::uint64_t> bid_buffer = gpu::filled(device, forest.component_count, std::uint64_t{0});
  const PieceSums* sizes = size_buffer.data();
  const uint32_t* patch_of = model.patches.components.data();
  const uint32_t* tree_of = forest.components.data();
  const float* confidence = model.confidence.data();
  std::uint64_t* bids = bid_buffer.data();
  gpu::for_each_index(device, model.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (tree_of[slot] == no_component) return;
    const float size = patch_of[slot] == no_component ? 0 : static_cast<float>(sizes[patch_of[slot]][0]);
    const uint32_t merit =
        (cuda::std::bit_cast<uint32_t>(size) & ~0xFFU) | static_cast<uint32_t>(255 * confidence[slot]);
    gpu::raise_to(bids[tree_of[slot]], std::uint64_t{merit} << 32U | slot);
  });
  return gpu::tabulate<uint32_t>(device, forest.component_count, [=] URCHIN_PORTABLE(uint32_t tree) {
    return static_cast<uint32_t>(bids[tree]);
  });
}

template <>
Review gather_review<gpu::this_backend>(const Draft& draft) {
  const Model& model = *draft.model;
  Device& device = model.device();
  const auto neighbourhood = model.neighbourhood();
  const Evidence& evidence = *neighbourhood->evidence;
  const Forest& forest = model.forest;
  const DraftView view(draft);
  const auto edited = gpu::tabulate<Plane>(
      device, model.size(), [=] URCHIN_PORTABLE(uint32_t slot) { return Plane{view.normal(slot), 0}; });

  const Signs signs = signs_of<gpu::this_backend>(evidence.surface, edited);
  const Buffer<Edge> link_buffer = find_doubtful_links<gpu::this_backend>(
      evidence.surface, find_objectors<gpu::this_backend>(evidence.surface, evidence.votes, signs), forest);
  const Edge* links = link_buffer.data();
  const Buffer<uint32_t> kept_buffer =
      gpu::indices_where(device, link_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
        return view.exists(links[index].from) && view.exists(links[index].to);
      });
  const uint32_t* kept = kept_buffer.data();

  const Ballot ballot{evidence.surface.view(), evidence.votes.data(), signs.data()};
  const auto on_seam = gpu::tabulate<bool>(device, model.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    const uint32_t objector = ballot.objector(slot);
    return objector != slot && view.exists(objector);
  });
  const RegionTerms terms{view, ConfidenceView(model), on_seam.data()};
  return {gpu::tabulate<Edge>(device, kept_buffer.size(),
                              [=] URCHIN_PORTABLE(uint32_t index) { return links[kept[index]]; }),
          regions_of(model, forest, terms, ballot),
          regions_of(model, model.patches, terms, ballot),
          {}};
}

}  // namespace urchin::cloud
