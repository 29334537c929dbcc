#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "gpu/cloud/footprint.hpp"
#include "gpu/cloud/neighbourhood.hpp"

namespace urchin::cloud {

inline constexpr std::uint32_t no_slot = 0xFFFFFFFF;

/// A run of slots, which in curve order is a compact piece of the cloud.
struct Tile {
  Box box;
  Vec3 middle;   ///< One of its points. Outliers can make the box's centre misleading.
  float radius;  ///< Of a typical splat.
};

/// A point's place in the forest, once each tree hangs from an anchor.
struct Fork {
  std::uint32_t parent;  ///< Its own slot at an anchor, and for a point in no tree.
  /// Within one tree, these bound the tour of the point's branch.
  std::uint32_t first;
  std::uint32_t last;

  [[nodiscard]] constexpr bool bears(const Fork& other) const {
    return first <= other.first && other.last <= last;
  }
  [[nodiscard]] constexpr std::uint32_t branch_size() const { return (last - first) / 2 + 1; }
};

/// A cloud on a device, with all that it takes to draw it and, once it has been analysed, to explain it. All
/// of it can be made again from a project's fields. It never changes, and its arrays are by slot.
class Model {
 public:
  std::shared_ptr<gpu::Device> owner;
  std::size_t rows = 0;  ///< Rows without a usable position have no slot.
  gpu::Buffer<Point> points;
  gpu::Buffer<Duplicate> duplicates;
  gpu::Buffer<Plane> planes;  ///< Empty without normals.
  bool has_normals = false;   ///< From a job or from the file.
  bool computed = false;
  bool oriented = false;       ///< The normals have sides.
  bool faces_scanner = false;  ///< The job that has just run turned them inward, or towards sensors.

  gpu::Buffer<Footprint> footprints;
  std::uint32_t tile_size = 1;  ///< A power of two.
  std::vector<Tile> tiles;

  gpu::Buffer<float> confidence;              ///< In each sign; may be empty.
  std::array<gpu::Buffer<float>, 2> answers;  ///< As `Evidence` has them; empty unless the side is doubtful.
  Forest forest;  ///< Until the model is analysed it has no edges, and may have no components.

  // These are absent or empty until the model is analysed.
  std::optional<GraphSettings> graph;
  std::uint32_t neighbour_count = 0;
  gpu::Buffer<float> squared_reach;  ///< The squared distance to the farthest neighbour.
  Grouping patches;         ///< Pieces that agree firmly within, and are parted by seams and weak votes.
  gpu::Buffer<Fork> forks;  ///< Each anchor is the surest point of its tree's largest patch.

  [[nodiscard]] gpu::Device& device() const { return *owner; }
  [[nodiscard]] std::size_t size() const { return points.size(); }
  [[nodiscard]] bool analysed() const { return graph.has_value(); }
  /// Whether it has components, patches and branches.
  [[nodiscard]] bool has_regions() const { return analysed() && oriented; }
  void require_regions() const;
  /// Whether its side is doubtful, and the job has found the sides for inside and for outside.
  [[nodiscard]] bool has_answers() const { return !answers.front().empty(); }

  /// From the cache, which this fills if need be. Throws unless the model is analysed.
  [[nodiscard]] std::shared_ptr<const Neighbourhood> neighbourhood(
      const Progress& progress = Progress()) const;
  /// Null empties the cache.
  void cache(std::shared_ptr<const Neighbourhood> neighbourhood) const;

 private:
  mutable std::mutex cache_mutex_;
  mutable std::shared_ptr<const Neighbourhood> cache_;
};

/// What a model is made from, by row. All but the positions may be empty.
struct HostCloud {
  std::span<const Vec3> positions;
  std::span<const Vec3> normals{};
  bool computed = false;
  bool oriented = true;
  std::span<const float> curvature{};
  std::span<const float> confidence{};
  std::array<std::span<const float>, 2> answers{};
  std::span<const std::uint32_t> components{};
};

/// The most device memory that making a model takes, without an analysis and with one.
[[nodiscard]] constexpr std::size_t model_memory(std::size_t points) { return 80 * points; }
[[nodiscard]] std::size_t analysis_memory(std::size_t points, const GraphSettings& settings);

/// A model to look at and edit. It only sorts the points.
[[nodiscard]] std::unique_ptr<Model> model_of(gpu::Device& device, const HostCloud& cloud,
                                              const Progress& progress);

/// An analysed model: finds the neighbours, the forest and the patches for normals as they are.
[[nodiscard]] std::unique_ptr<Model> analyse(gpu::Device& device, const HostCloud& cloud,
                                             const GraphSettings& settings,
                                             std::vector<std::uint32_t> pinned_rows,
                                             const Progress& progress);

/// An analysed model from what a job has just left on its device, which saves most of that work.
[[nodiscard]] std::unique_ptr<Model> model_of(NormalsResult result, const Progress& progress);

}  // namespace urchin::cloud
