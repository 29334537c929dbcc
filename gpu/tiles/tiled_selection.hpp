#pragma once

#include "gpu/clean/outliers.hpp"
#include "gpu/tiles/cutting.hpp"

// Thinning and cleaning, which give each point of a survey a verdict.

namespace urchin::tiles {

class TiledSelection {
 public:
  /// By row of the tile.
  using Judge = std::function<RawVector<clean::Verdict>(const Cutting&, std::size_t tile, const Selection&,
                                                        gpu::Device&, const Progress&)>;

  struct Method {
    CuttingOptions cutting;
    std::size_t point_bytes;
    Judge judge;
  };

  /// As for a `Cutting`.
  TiledSelection(std::function<const Survey&()> survey, Method method, Scratch& scratch, Workers& workers)
      : cutting_(std::move(survey), std::move(method.cutting), scratch, workers),
        point_bytes_(method.point_bytes),
        judge_(std::move(method.judge)),
        scratch_(scratch),
        workers_(workers) {}

  [[nodiscard]] std::vector<Pass> passes();
  [[nodiscard]] const Cutting& cutting() const { return cutting_; }

  [[nodiscard]] RawVector<clean::Verdict> verdicts_of(std::size_t piece) const;
  /// The rows of the whole survey that have that verdict, which is not `unplaced`.
  [[nodiscard]] std::size_t count(clean::Verdict verdict) const;
  /// The tiles that the CPU judged, since no worker had room for them.
  [[nodiscard]] std::size_t host_tiles() const;

 private:
  void solve(std::size_t tile, const Progress& progress);

  Cutting cutting_;
  std::size_t point_bytes_;
  Judge judge_;
  Scratch& scratch_;
  Workers& workers_;
};

/// Keeps the very points that one piece in the survey's frame would. The others count as outliers.
[[nodiscard]] TiledSelection::Method thinning_to(double spacing);

/// Without a `cluster`, that is the usual one for the whole survey. One that runs out of a tile's halo is not
/// detached there.
[[nodiscard]] TiledSelection::Method cleaning_by(float threshold, std::optional<std::size_t> cluster);

}  // namespace urchin::tiles
