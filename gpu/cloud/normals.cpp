#include "gpu/cloud/normals.hpp"

#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/cloud/drawing.hpp"
#include "gpu/cloud/stages/stages.hpp"

namespace urchin::cloud {
namespace {

template <gpu::Backend B>
NormalsResult run_stages(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options,
                         Progress& progress) {
  gpu::Device& device = *positions.device();
  NormalsResult result{.device = device.shared_from_this(), .options = options, .rows = positions.size()};
  const auto stage = [&](std::string_view name, const auto& work) {
    progress.stage(name, [&] {
      work();
      device.synchronize();
    });
  };

  SpatialTree tree;
  stage("tree", [&] { tree = build_tree<B>(device, positions, progress); });
  stage("neighbours", [&] {
    result.neighbours =
        find_neighbours<B>(device, tree, static_cast<std::uint32_t>(options.k), Search::tuned, progress);
    result.points = std::exchange(tree, {}).points;
  });
  stage("normals", [&] {
    result.planes = fit_planes<B>(device, result.points, result.neighbours, progress);
    result.invalid_normals = result.rows - count_defined<B>(device, result.planes);
  });
  if (options.orientation == Orientation::none) return result;

  Forest& forest = result.forest.emplace();
  stage("forest", [&] {
    forest = span_and_align<B>(device, result.points, result.neighbours, result.planes, progress);
  });
  stage("outward",
        [&] { turn_outward<B>(device, result.points, result.neighbours, forest, result.planes, progress); });
  return result;
}

}  // namespace

std::size_t normals_memory(std::size_t points, const NormalsOptions& options) {
  const auto k = static_cast<std::size_t>(options.k);
  const std::size_t graph = 4 * k + 4 * ((k + 31) / 32);
  constexpr std::size_t other_arrays = 96;
  constexpr std::size_t fixed = std::size_t{1} << 16U;
  return points * (graph + other_arrays) + fixed;
}

NormalsResult compute_normals(const gpu::Buffer<Vec3>& positions, const NormalsOptions& options,
                              Progress& progress) {
  if (options.k < k_range.minimum || options.k > k_range.maximum) {
    throw Error("k must be from " + std::to_string(k_range.minimum) + " to " +
                std::to_string(k_range.maximum));
  }
  if (positions.device() == nullptr) throw Error("the positions are on no device");
  if (positions.size() > most_points) throw Error("the cloud has more than " + counted(most_points, "point"));
  return gpu::dispatch(*positions.device(),
                       [&]<gpu::Backend B> { return run_stages<B>(positions, options, progress); });
}

NormalsResult compute_normals(gpu::Device& device, std::span<const Vec3> positions,
                              const NormalsOptions& options, Progress& progress) {
  device.require_memory(normals_memory(positions.size(), options));
  const auto resident =
      progress.stage("upload", [&] { return gpu::Buffer<Vec3>::upload(device, positions, progress); });
  return compute_normals(resident, options, progress);
}

std::array<Field, 3> download_normals(const NormalsResult& result, const Progress& progress) {
  const auto columns = gpu::dispatch(*result.device, [&]<gpu::Backend B> {
    return normals_by_row<B>(*result.device, result.points, result.planes, result.rows);
  });
  std::array<Field, 3> fields;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    fields[axis] = Field::unwritten(std::string(normal_names[axis]), ScalarType::float32, result.rows);
    columns[axis].download_to(fields[axis].bytes.data(), progress);
    progress.advance(axis + 1, 3);
  }
  return fields;
}

Notes notes_on(const NormalsResult& result, double rounding) {
  Notes notes;
  const std::size_t unplaced = result.rows - result.points.size();
  if (unplaced > 0) {
    notes.push_back("No normal for " + counted(unplaced, "row") +
                    " with a NaN, infinite or absurdly large coordinate.");
  }
  if (result.invalid_normals > unplaced) {
    notes.push_back("No normal for " + counted(result.invalid_normals - unplaced, "point") +
                    " whose neighbours coincide or lie on a line; more neighbours may help.");
  }
  if (!result.points.empty() && std::cmp_less(result.neighbours.layout.k, result.options.k)) {
    notes.push_back("The cloud is so small that each point has " +
                    counted(result.neighbours.layout.k, "neighbour") + ".");
  }
  if (rounding > 0 && rounding > 0.01 * typical_reach(result)) {
    notes.emplace_back(
        "The cloud is so wide for its detail that single precision blurs the normals; split it into parts. "
        "Its coordinates are kept exactly.");
  }
  return notes;
}

}  // namespace urchin::cloud
