#include "gpu/cloud/parts/parted_stages.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "gpu/cloud/parts/seams.hpp"
#include "gpu/cloud/parts/tree_walks.hpp"

namespace urchin::cloud {
namespace {

void scatter_table(const Slice& slice, Neighbours& whole) {
  const Portion& part = slice.part;
  const RawVector<std::uint32_t> local = slice.neighbours.table.download();
  const TiledLayout layout = whole.layout;
  tbb::parallel_for(part.own_locally().first, part.own_locally().end(), [&](std::uint32_t slot) {
    for (std::uint32_t rank = 0; rank < layout.k; ++rank)
      whole.table.data()[layout.at(part.slot_of(slot), rank)] = part.slot_of(local[layout.at(slot, rank)]);
  });
}

}  // namespace

Neighbours PartedStages::find_neighbours(std::uint32_t k, Tables tables) {
  const bool keeps_table = tables == Tables::keep;
  const auto count = static_cast<std::uint32_t>(site_.points().size());
  const TiledLayout layout{std::min(k, std::max(count, 1U) - 1)};
  Neighbours whole{layout, {site_.host(), keeps_table ? layout.size_for(count) : 0}, {site_.host(), count}};
  if (!whole.table.empty()) std::fill(whole.table.end() - layout.size_for(1), whole.table.end(), 0);
  site_.for_each_slice(layout.k, gpu::Report::progress,
                       [&](const Slice& slice, const Progress& /*progress*/) {
                         slice.part.scatter(slice.neighbours.squared_reach, whole.squared_reach);
                         if (keeps_table) scatter_table(slice, whole);
                       });
  return whole;
}

Buffer<Plane> PartedStages::fit_planes(std::uint32_t k) {
  return site_.collect<Plane>(k, [](const Slice& slice, const Progress& progress) {
    return URCHIN_DISPATCH(slice.device(), cloud::fit_planes, slice.device(), slice.points, slice.neighbours,
                           progress);
  });
}

Buffer<float> PartedStages::squared_reaches(std::uint32_t k) {
  return find_neighbours(k, Tables::drop).squared_reach;
}

Buffer<Sheet> PartedStages::find_middles(const Buffer<float>& radii, const BallArrays& index) {
  return find_middles_by_runs(site_, radii, index);
}

NoisyFit PartedStages::refit_noisy(Buffer<Sheet>& sheets, const BallArrays& index,
                                   const Buffer<Vec3>& steps) {
  return refit_noisy_by_runs(site_, sheets, index, steps);
}

Buffer<bool> PartedStages::fit_nearest(Surface& surface, bool after_noisy) {
  // Workers read the old arrays in their halos while others write the new.
  Buffer<Plane> planes(site_.host(), surface.size());
  Buffer<Sheet> sheets(site_.host(), surface.size());
  auto on_line = site_.collect<bool>(surface.view().ranks, [&](const Slice& slice, const Progress& progress) {
    Surface local = slice.of(surface);
    Buffer<bool> found = URCHIN_DISPATCH(slice.device(), cloud::fit_nearest, local, after_noisy, progress);
    slice.part.scatter(local.planes, planes);
    slice.part.scatter(local.sheets, sheets);
    return found;
  });
  surface.planes = std::move(planes);
  surface.sheets = std::move(sheets);
  return on_line;
}

Buffer<bool> PartedStages::find_outliers(const Surface& surface, float typical_reach) {
  return site_.collect<bool>(surface.view().ranks, [&](const Slice& slice, const Progress& /*progress*/) {
    return URCHIN_DISPATCH(slice.device(), cloud::find_outliers, slice.of(surface), typical_reach);
  });
}

Contraction PartedStages::contract(const Surface& surface, const Votes& votes, const Buffer<float>& priors,
                                   Priors rule) {
  return contract_across_seams(site_, surface, votes, priors, rule);
}

Buffer<bool> PartedStages::find_opposed(const Surface& surface, const Signs& signs) {
  return site_.collect<bool>(surface.view().ranks, [&](const Slice& slice, const Progress& /*progress*/) {
    const Surface local{
        .points = &slice.points, .neighbours = &slice.neighbours, .planes = slice.of(surface.planes)};
    return URCHIN_DISPATCH(slice.device(), cloud::find_opposed, local, slice.of(signs));
  });
}

Buffer<std::uint32_t> PartedStages::find_objectors(const Surface& surface, const Votes& votes,
                                                   const Signs& signs) {
  auto objectors =
      site_.collect<std::uint32_t>(surface.view().ranks, [&](const Slice& slice, const Progress& progress) {
        const Surface local = slice.of(surface);
        return URCHIN_DISPATCH(slice.device(), cloud::find_objectors, local, slice.of(votes, local, progress),
                               slice.of(signs));
      });
  std::uint32_t* objector = objectors.data();
  for (const Portion& part : site_.plan().parts) {
    tbb::parallel_for(part.own().first, part.own().end(),
                      [&](std::uint32_t slot) { objector[slot] = part.slot_of(objector[slot]); });
  }
  return objectors;
}

Buffer<float> PartedStages::rate_locally(const Surface& surface, const Votes& votes, const Signs& signs,
                                         const Buffer<float>& support) {
  return site_.collect<float>(surface.view().ranks, [&](const Slice& slice, const Progress& progress) {
    const Surface local = slice.of(surface);
    return URCHIN_DISPATCH(slice.device(), cloud::rate_locally, local, slice.of(votes, local, progress),
                           slice.of(signs), slice.of(support));
  });
}

Buffer<Lift> PartedStages::measure_lifts(const Surface& surface, const Buffer<Face>& faces) {
  return site_.collect<Lift>(surface.view().ranks, [&](const Slice& slice, const Progress& /*progress*/) {
    return URCHIN_DISPATCH(slice.device(), cloud::measure_lifts, slice.of(surface), slice.of(faces));
  });
}

Buffer<Face> PartedStages::fit_arcs(const Surface& surface, const Buffer<Face>& normals,
                                    const Buffer<bool>& clean) {
  return site_.collect<Face>(surface.view().ranks, [&](const Slice& slice, const Progress& /*progress*/) {
    return URCHIN_DISPATCH(slice.device(), cloud::fit_arcs, slice.of(surface), slice.of(normals),
                           slice.of(clean));
  });
}

Buffer<Face> PartedStages::spread_faces(const Surface& surface, const Buffer<Face>& faces) {
  return site_.collect<Face>(surface.view().ranks, [&](const Slice& slice, const Progress& /*progress*/) {
    return URCHIN_DISPATCH(slice.device(), cloud::spread_faces, slice.of(surface), slice.of(faces));
  });
}

std::unique_ptr<DividedSums> PartedStages::field_sums(const ClusterArrays& tree,
                                                      std::span<const Ball> targets) {
  return field_sums_by_runs(site_, tree, targets);
}

}  // namespace urchin::cloud
