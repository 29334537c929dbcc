#pragma once

#include <memory>

#include "core/cloud/graph_settings.hpp"
#include "gpu/cloud/normals.hpp"

namespace urchin::cloud {

/// A cloud's neighbour graph and the votes along it. It is two thirds of a result's memory, and follows from
/// the points alone, so a model keeps it only as a cache.
struct Neighbourhood {
  Neighbours neighbours;
  std::shared_ptr<Evidence> evidence;  ///< Null for normals that have no sides.
};

[[nodiscard]] GraphSettings graph_settings_of(const NormalsResult& result);

enum class WithVotes : std::uint8_t { no, yes };

/// The same bytes as the job that had these settings made. It refers to `points`, which are in curve order
/// and come from a cloud of so many `rows`.
[[nodiscard]] std::shared_ptr<Neighbourhood> find_neighbourhood(const gpu::Buffer<Point>& points,
                                                                std::size_t rows,
                                                                const GraphSettings& settings,
                                                                WithVotes votes, const Progress& progress);

}  // namespace urchin::cloud
