#pragma once

#include <array>
#include <functional>
#include <vector>

#include "gpu/cloud/normals_report.hpp"
#include "gpu/cloud/orientation/oriented_sample.hpp"
#include "gpu/tiles/seams.hpp"

// Normals for a survey of any size. The ordinary job runs on a sample, which gives an overview of the sides,
// and then on each tile, which follows that. Last, patches vote across the seams.

namespace urchin::tiles {

struct NormalsRequest {
  cloud::NormalsOptions options{};  ///< The row of a pin is a `PointId`.
  /// The options' viewpoint and stations in a frame, for `Orientation::automatic`.
  std::function<cloud::Guides(const cloud::LocalFrame&)> hints{};
  bool keeps_confidence = false;
  bool keeps_components = false;
  bool keeps_graphs = false;   ///< The reaches and the links, for a survey whose ids fit a row's number.
  bool keeps_answers = false;  ///< For a doubtful side.
};

/// By row, and zero where there is no normal. What is not kept is empty.
struct PieceNormals {
  RawVector<cloud::Plane> planes{};
  RawVector<float> confidence{};
  RawVector<std::uint32_t> components{};  ///< `no_component` without a normal.
  RawVector<float> squared_reach{};
  std::array<RawVector<float>, 2> answers{};  ///< As `Evidence` has them.
};

/// Between `PointId`s.
struct TileLinks {
  RawVector<cloud::Edge> inner{};  ///< The edges of the tile's forest between its own points.
  RawVector<cloud::Edge> outer{};  ///< Its other edges.
  RawVector<cloud::Edge> doubtful{};
};

/// The device memory for each point of a tile.
[[nodiscard]] std::size_t normals_point_bytes(const cloud::NormalsOptions& options);

class TiledNormals {
 public:
  /// As for a `Cutting`.
  TiledNormals(std::function<const Survey&()> survey, NormalsRequest request, Scratch& scratch,
               Workers& workers);

  [[nodiscard]] std::vector<Pass> passes();

  // These are for when the passes are done.

  [[nodiscard]] PieceNormals normals_of(std::size_t piece) const;
  [[nodiscard]] TileLinks links_of(std::size_t tile) const;
  [[nodiscard]] cloud::NormalsFigures figures() const;
  /// That of the figures.
  [[nodiscard]] const cloud::LocalFrame& frame() const { return cutting_.layout().frame; }
  [[nodiscard]] cloud::Walls walls() const;

 private:
  struct SampledSide;
  struct Overview {
    RawVector<SampledSide> sides{};  ///< In the order of their ids.
    cloud::NormalsFigures figures{};
    cloud::Walls walls = cloud::Walls::two_sided;
    bool has_answers = false;
  };
  struct SampledSide {
    PointId id;
    Vec3 normal;
    float confidence;
    float certainty;
    std::array<float, 2> answers;
  };

  /// The arguments of the ordinary job.
  struct Problem {
    RawVector<Vec3> positions;
    cloud::NormalsOptions options;
    cloud::Guides guides;
  };

  [[nodiscard]] bool has_overview() const;
  [[nodiscard]] std::vector<cloud::Scan> scans() const;
  [[nodiscard]] Problem problem_of(Selection& points, const cloud::LocalFrame& frame,
                                   bool follows_overview) const;
  [[nodiscard]] std::size_t memory_for(std::size_t points, bool follows_overview) const;
  [[nodiscard]] const Overview& overview() const;
  [[nodiscard]] cloud::OrientedSample sample_in(const Selection& tile) const;
  void orient_sample(Progress& progress);
  void solve(std::size_t tile, Progress& progress);

  NormalsRequest request_;
  Scratch& scratch_;
  Workers& workers_;
  Cutting cutting_;
  Seams seams_;
  Loaded<Overview> overview_;
};

}  // namespace urchin::tiles
