#include "gpu/cloud/parts/site.hpp"

namespace urchin::cloud {
namespace {

template <Backend B>
Slice load_slice(Device& device, const Portion& part, const Buffer<Point>& whole, std::uint32_t k,
                 const Progress& progress) {
  Buffer<Point> points = part.gather(device, whole);
  rank_rows<B>(points);
  SpatialTree tree = build_tree<B>(device, std::move(points), part.size());
  Neighbours neighbours = find_neighbours<B>(device, tree, k, Search::tuned, progress);
  return {part, std::move(tree.points), std::move(neighbours)};
}

}  // namespace

Surface Slice::of(const Surface& whole) const {
  return {.points = &points,
          .neighbours = &neighbours,
          .squared_reach = of(whole.squared_reach),
          .planes = of(whole.planes),
          .sheets = of(whole.sheets)};
}

Votes Slice::of(const Votes& whole, const Surface& surface, const Progress& progress) const {
  Votes cast = URCHIN_DISPATCH(device(), cast_votes, surface, whole.walls, progress);
  if (whole.held_to.empty()) return cast;
  return URCHIN_DISPATCH(device(), votes_for, surface, cast, of(whole.held_to));
}

void Site::for_each_slice(std::uint32_t k, gpu::Report report,
                          const std::function<void(const Slice&, const Progress&)>& work) {
  crew_.share(plan_.parts.size(), progress_, report, [&](const gpu::Worker& worker, std::size_t index) {
    const auto load = [&] {
      return URCHIN_DISPATCH(worker.device, load_slice, worker.device, plan_.parts[index], points_, k,
                             worker.progress);
    };
    work(shelf_of(worker).take({k, index}, load), worker.progress);
  });
}

}  // namespace urchin::cloud
