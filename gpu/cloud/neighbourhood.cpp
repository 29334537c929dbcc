#include "gpu/cloud/neighbourhood.hpp"

#include "gpu/cloud/orientation/evidence.hpp"

namespace urchin::cloud {

GraphSettings graph_settings_of(const NormalsResult& result) {
  const bool chooses_k = result.options.k == automatic_k;
  return {.k = chooses_k ? voters : static_cast<std::uint32_t>(result.options.k),
          .merges_duplicates = !result.twins.empty(),
          .models_noise = result.sampling.has_value(),
          .automatic_k = chooses_k,
          .one_sided = result.evidence && result.evidence->votes.walls == Walls::one_sided};
}

std::shared_ptr<Neighbourhood> find_neighbourhood(const Buffer<Point>& points, std::size_t rows,
                                                  const GraphSettings& settings, WithVotes votes,
                                                  const Progress& progress) {
  Device& device = *points.device();
  auto found = std::make_shared<Neighbourhood>();
  gpu::dispatch(device, [&]<Backend B> {
    // A tree only reads its points.
    const SpatialTree tree = build_tree<B>(
        device, Buffer<Point>::borrow(device, {const_cast<Point*>(points.data()), points.size()}), rows);
    found->neighbours = find_neighbours<B>(device, tree, settings.k, Search::tuned, progress);
    if (votes == WithVotes::no) return;

    std::optional<Neighbours> more_voters;
    if (settings.models_noise && settings.k < voters)
      more_voters = find_neighbours<B>(device, tree, voters, Search::tuned, progress);
    const Neighbours& voting = more_voters ? *more_voters : found->neighbours;
    Surface surface = settings.models_noise
                          ? model_surface<B>(points, voting, progress)
                          : plain_surface<B>(points, voting, fit_planes<B>(device, points, voting, progress));
    Votes cast = cast_votes<B>(surface, settings.one_sided ? Walls::one_sided : Walls::two_sided, progress);
    found->evidence = std::make_shared<Evidence>(std::move(surface), std::move(cast), std::move(more_voters));
    found->evidence->attach(points, found->neighbours);
  });
  return found;
}

}  // namespace urchin::cloud
