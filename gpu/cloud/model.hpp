#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gpu/cloud/normals.hpp"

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

/// A cloud on a device, with all that it takes to draw it, explain it and edit it. It never changes.
/// The arrays are by slot.
struct Model {
  /// Before any job, this has only points and planes.
  NormalsResult normals;
  bool computed = false;
  /// From a job or from the file. Otherwise the planes are rough guesses without a side, fit only to shade
  /// by.
  bool has_normals = true;

  gpu::Buffer<float> radii{};   ///< Of a disc that covers a point's share of the surface.
  std::uint32_t tile_size = 1;  ///< A power of two.
  std::vector<Tile> tiles{};

  // These are empty unless the normals were oriented.
  Grouping patches{};         ///< Pieces that agree firmly within, and are parted by seams and weak votes.
  gpu::Buffer<Fork> forks{};  ///< Each anchor is the surest point of its tree's largest patch.

  gpu::Buffer<Vec3> earlier{};  ///< The normals that this result replaced; may be empty.

  [[nodiscard]] gpu::Device& device() const { return *normals.device; }
  [[nodiscard]] std::size_t size() const { return normals.points.size(); }
  [[nodiscard]] bool oriented() const { return normals.forest.has_value(); }
  /// Whether its side is doubtful, and the job has found the sides for inside and for outside.
  [[nodiscard]] bool has_answers() const;
  /// Throws unless it is oriented.
  [[nodiscard]] const Forest& forest() const;
};

/// The most device memory that the model of a cloud as it was read takes.
[[nodiscard]] constexpr std::size_t model_memory(std::size_t points) { return 80 * points; }

/// A cloud as it was read. `normals` are by row, and may be empty.
[[nodiscard]] std::unique_ptr<Model> model_of(gpu::Device& device, std::span<const Vec3> positions,
                                              std::span<const Vec3> normals, const Progress& progress);

/// A job's result. `earlier` normals are by row, and may be empty.
[[nodiscard]] std::unique_ptr<Model> model_of(NormalsResult result, std::span<const Vec3> earlier,
                                              const Progress& progress);

}  // namespace urchin::cloud
