#pragma once

#include "gpu/cloud/normals.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {

inline constexpr Vec3 zero{0, 0, 0};

/// Hoppe's method, as other tools have it.
inline const cloud::NormalsOptions classic{.k = 16, .orientation = cloud::Orientation::mst};

inline cloud::NormalsResult compute(std::span<const Vec3> positions,
                                    const cloud::NormalsOptions& options = {},
                                    BackendChoice backend = chosen_backend()) {
  Progress progress;
  return cloud::compute_normals(*gpu::open_device(backend), positions, options, progress);
}

inline Positions normals_of(const cloud::NormalsResult& result) {
  Notes notes;
  return normals_of(cloud::with_normals({}, cloud::download_normals(result, Progress()), notes));
}

inline cloud::Reasoning reasoning_of(const cloud::NormalsResult& result) {
  return result.reasoning.value_or(cloud::Reasoning());
}

/// Rows of the column `distribution`, an index into `distributions()`.
inline void add_distribution_rows() {
  QTest::addColumn<std::size_t>("distribution");
  for (std::size_t index = 0; index < distributions().size(); ++index)
    QTest::newRow(distributions()[index].name) << index;
}

inline Positions fetch_distribution(std::size_t count, unsigned seed) {
  QFETCH(const std::size_t, distribution);
  return distributions()[distribution].generate(count, seed);
}

/// The neighbour table without the padding of its last tile: k slots for each slot in turn.
inline std::vector<std::uint32_t> flat_table(const cloud::Neighbours& neighbours) {
  const auto tiles = neighbours.table.download();
  std::vector<std::uint32_t> table;
  for (std::uint32_t slot = 0; slot < neighbours.squared_reach.size(); ++slot) {
    for (std::uint32_t rank = 0; rank < neighbours.layout.k; ++rank)
      table.push_back(tiles[neighbours.layout.at(slot, rank)]);
  }
  return table;
}

inline double percent_right(const SampledSurface& surface, const cloud::NormalsOptions& options = {}) {
  return percent_agreeing(normals_of(compute(surface.positions, options)), surface.normals);
}

inline bool same_results(const cloud::NormalsResult& a, const cloud::NormalsResult& b) {
  return a.forest && b.forest && a.points.download() == b.points.download() &&
         flat_table(a.neighbours) == flat_table(b.neighbours) && a.planes.download() == b.planes.download() &&
         a.forest->edges.download() == b.forest->edges.download() &&
         a.forest->components.download() == b.forest->components.download() &&
         a.confidence.download() == b.confidence.download() &&
         a.doubtful_links.download() == b.doubtful_links.download() &&
         cloud::download_normals(a, Progress()) == cloud::download_normals(b, Progress());
}

}  // namespace urchin::test
