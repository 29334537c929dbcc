#pragma once

#include "core/nearest/matches.hpp"
#include "gpu/tiles/cutting.hpp"

// Exact nearest distances in a survey whose first rows are the reference, and whose others are the queries. A
// tile's queries search it, and then each other tile that could hold something nearer.

namespace urchin::tiles {

struct DistancesRequest {
  nearest::Options options{};
  std::optional<double> tolerance{};
  std::function<PointId()> reference_rows{};  ///< Called once the survey is known.
};

class TiledDistances {
 public:
  /// As for a `Cutting`. Where the reference has normals, they give the distances their signs.
  TiledDistances(std::function<const Survey&()> survey, DistancesRequest request, Scratch& scratch,
                 Workers& workers)
      : cutting_(std::move(survey), {.halo = 0.0}, scratch, workers),
        request_(std::move(request)),
        scratch_(scratch),
        workers_(workers) {}

  [[nodiscard]] std::vector<Pass> passes();
  [[nodiscard]] const Cutting& cutting() const { return cutting_; }

  /// For each row of a piece of queries in turn, its k distances. NaN for one without a position.
  [[nodiscard]] RawVector<double> distances_of(std::size_t piece) const;
  [[nodiscard]] nearest::Statistics statistics() const;

 private:
  /// Of a tile's points of the reference.
  struct Extent {
    std::size_t count;
    Vec3d low;
    Vec3d high;

    [[nodiscard]] static Extent of(std::span<const Vec3d> positions);
    [[nodiscard]] double distance_to(const Extent& other) const;
  };

  [[nodiscard]] std::size_t references_in(const Selection& tile) const;
  [[nodiscard]] const std::vector<Extent>& extents() const;
  void bound(std::size_t tile);
  void search(std::size_t other, std::span<const Vec3d> queries, std::span<double> distances,
              Progress& progress);
  void solve(std::size_t tile, Progress& progress);

  Cutting cutting_;
  DistancesRequest request_;
  Scratch& scratch_;
  Workers& workers_;
  Loaded<std::vector<Extent>> extents_;
  std::mutex searching_;  ///< A search takes the whole crew.
};

}  // namespace urchin::tiles
