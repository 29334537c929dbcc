#include "gpu/cloud/parts/seams.hpp"

#include <algorithm>
#include <mutex>

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

namespace urchin::cloud {
namespace {

using std::uint32_t;

/// Halves the path on the way.
Link root_of(Link* hooks, Link link) {
  while (target_of(hooks[target_of(link)]) != target_of(link)) {
    Link& up = hooks[target_of(link)];
    up = chained(up, hooks[target_of(up)]);
    link = chained(link, up);
  }
  return link;
}

template <class Function>
void for_each_own(const Portion& part, const Function& function) {
  tbb::parallel_for(part.own().first, part.own().end(), function);
}

Buffer<bool> slots_in_halos(const Site& site) {
  Buffer<bool> shared(site.host(), site.points().size());
  std::fill(shared.data(), shared.end(), false);
  for (const Portion& part : site.plan().parts) {
    for (const uint32_t slot : part.halo()) shared.data()[slot] = true;
  }
  return shared;
}

/// Kruskal's algorithm.
void build_bridges(std::vector<Bridge> bridges, const Buffer<Plane>& planes, PartialForest& partial,
                   const Progress& progress) {
  tbb::parallel_sort(bridges);
  Link* hooks = partial.hooks.data();
  for (const Bridge& bridge : bridges) {
    progress.throw_if_cancelled();
    const Link from = root_of(hooks, link_to(bridge.from));
    const Link to = root_of(hooks, link_to(bridge.to));
    if (target_of(from) == target_of(to)) continue;
    const bool opposed = dot(planes.data()[bridge.from].normal, planes.data()[bridge.to].normal) < 0;
    hooks[target_of(from)] = chained(from, to) ^ (opposed ? 1U : 0U);
    partial.taken.data()[target_of(from)] = {bridge.from, bridge.to};
  }
}

/// A slot whose patch has its root in another part.
struct Outlying {
  uint32_t slot;
  Link root;

  friend auto operator<=>(const Outlying&, const Outlying&) = default;
};

}  // namespace

Forest span_across_seams(Site& site, uint32_t k, Buffer<Plane>& planes) {
  const Buffer<bool> shared = slots_in_halos(site);
  PartialForest partial{{site.host(), planes.size()}, {site.host(), planes.size()}};
  std::vector<Bridge> bridges;
  std::mutex adding;
  site.for_each_slice(k, gpu::Report::progress, [&](const Slice& slice, const Progress& progress) {
    const Portion& part = slice.part;
    const PartOfForest found =
        URCHIN_DISPATCH(slice.device(), span_part, slice.points, slice.neighbours, slice.of(planes),
                        part.own_locally(), slice.of(shared), progress);
    part.scatter(found.certain.hooks, partial.hooks);
    part.scatter(found.certain.taken, partial.taken);
    for_each_own(part, [&](uint32_t slot) {
      Link& hook = partial.hooks.data()[slot];
      hook = chained(hook, link_to(part.slot_of(target_of(hook))));
      Edge& edge = partial.taken.data()[slot];
      edge = {part.slot_of(edge.from), part.slot_of(edge.to)};
    });
    const RawVector<Bridge> local = found.bridges.download();
    const std::scoped_lock lock(adding);
    for (const Bridge& bridge : local)
      bridges.push_back({bridge.weight, part.slot_of(bridge.from), bridge.rank, part.slot_of(bridge.to)});
  });
  build_bridges(std::move(bridges), planes, partial, site.progress());
  return finish_forest<Backend::cpu>(std::move(partial), planes);
}

Contraction contract_across_seams(Site& site, const Surface& surface, const Votes& votes,
                                  const Buffer<float>& priors, Priors rule) {
  const auto ground = static_cast<uint32_t>(surface.size());
  Contraction whole{{site.host(), surface.size() + 1}, {}};
  Link* hooks = whole.hooks.data();
  hooks[ground] = link_to(ground);
  std::vector<Buffer<Border>> borders;
  std::vector<Outlying> outlying;
  std::mutex adding;
  site.for_each_slice(
      surface.view().ranks, gpu::Report::nothing, [&](const Slice& slice, const Progress& progress) {
        const Portion& part = slice.part;
        const Surface local = slice.of(surface);
        const Contraction found =
            URCHIN_DISPATCH(slice.device(), contract, local, slice.of(votes, local, progress),
                            slice.of(priors), rule, site.plan().rounds, part.own_locally(), progress);
        const auto slot_of = [&](uint32_t slot) { return slot == part.size() ? ground : part.slot_of(slot); };
        part.scatter(found.hooks, whole.hooks);
        for_each_own(part, [&](uint32_t slot) {
          const uint32_t root = slot_of(target_of(hooks[slot]));
          hooks[slot] = chained(hooks[slot], link_to(root));
          if (part.own().holds(root) || root == ground) return;
          const std::scoped_lock lock(adding);
          outlying.push_back({slot, std::exchange(hooks[slot], link_to(slot))});
        });
        Buffer<Border> own_borders(site.host(), found.borders.size());
        found.borders.download_to(own_borders.data(), progress);
        tbb::parallel_for(std::size_t{0}, own_borders.size(), [&](std::size_t index) {
          Border& border = own_borders.data()[index];
          border.patches = Border::between(slot_of(border.one()), slot_of(border.other()));
        });
        const std::scoped_lock lock(adding);
        borders.push_back(std::move(own_borders));
      });

  // Two parts may disagree on the root of a patch, so these hook one at a time, and cannot form a cycle.
  tbb::parallel_sort(outlying);
  for (const Outlying& point : outlying) {
    const Link root = root_of(hooks, point.root);
    if (target_of(root) != point.slot) hooks[point.slot] = root;
  }

  std::size_t count = 0;
  for (const Buffer<Border>& some : borders) count += some.size();
  whole.borders = {site.host(), count};
  Border* next = whole.borders.data();
  for (Buffer<Border>& some : borders) {
    copy_in_parallel(next, some.data(), some.bytes());
    next += std::exchange(some, {}).size();
  }
  return whole;
}

}  // namespace urchin::cloud
