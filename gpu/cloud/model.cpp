#include "gpu/cloud/model.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/error.hpp"
#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/orientation/evidence.hpp"
#include "gpu/cloud/orientation/oriented_normals.hpp"

namespace urchin::cloud {
namespace {

/// `squared_reach` is to the kth neighbour.
void prepare_to_draw(Model& model, const Buffer<float>& squared_reach, std::uint32_t k) {
  constexpr std::size_t most_tiles = 2048;
  model.footprints = URCHIN_DISPATCH(model.device(), measure_footprints, model, squared_reach, k);
  model.tile_size =
      std::bit_ceil(static_cast<std::uint32_t>(std::max<std::size_t>(model.size() / most_tiles, 512)));
  const RawVector<Tile> tiles = URCHIN_DISPATCH(model.device(), cut_tiles, model).download();
  model.tiles.assign(tiles.begin(), tiles.end());
}

/// Completes a model that has its graph settings and, if it is oriented, its forest and confidence.
void find_regions(Model& model, const Progress& progress) {
  Device& device = model.device();
  const auto neighbourhood = model.neighbourhood(progress);
  if (model.has_regions()) {
    const Evidence& evidence = *neighbourhood->evidence;
    model.patches =
        URCHIN_DISPATCH(device, find_patches, evidence.surface, evidence.votes, model.planes, progress);
    progress.advance(1, 2);
    const Buffer<std::uint32_t> anchors = URCHIN_DISPATCH(device, find_anchors, model);
    model.forks = URCHIN_DISPATCH(device, root_forest, model.forest, anchors);
  }
  progress.throw_if_cancelled();
  model.neighbour_count = neighbourhood->neighbours.layout.k;
  model.squared_reach = URCHIN_DISPATCH(device, copy_values, neighbourhood->neighbours.squared_reach);
  prepare_to_draw(model, model.squared_reach, model.neighbour_count);
}

std::unique_ptr<Model> ordered_points(Device& device, const HostCloud& cloud, const Progress& progress) {
  auto model = std::make_unique<Model>();
  model->owner = device.shared_from_this();
  model->rows = cloud.positions.size();
  model->points = URCHIN_DISPATCH(device, order_along_curve, device,
                                  Buffer<Vec3>::to_read(device, cloud.positions, progress), progress);
  model->computed = cloud.computed;
  model->has_normals = !cloud.normals.empty();
  model->oriented = model->has_normals && cloud.oriented;
  return model;
}

void gather_fields(Model& model, const HostCloud& cloud) {
  Device& device = model.device();
  const auto by_slot = [&model](std::span<const float> by_row) {
    return by_row.empty() ? Buffer<float>() : values_by_slot(model, by_row);
  };
  if (model.has_normals) {
    model.planes =
        URCHIN_DISPATCH(device, planes_with, vectors_by_slot(model, cloud.normals), by_slot(cloud.curvature));
  }
  model.confidence = by_slot(cloud.confidence);
  model.answers = {by_slot(cloud.answers[0]), by_slot(cloud.answers[1])};
}

/// The forest that a job would have found; and for normals that came with a file, their confidence.
template <Backend B>
void span_and_rate(Model& model, const GraphSettings& settings, const Progress& progress) {
  const auto neighbourhood = model.neighbourhood(progress);
  const Evidence& evidence = *neighbourhood->evidence;
  Buffer<Plane> planes =
      settings.automatic_k ? copy_planes<B>(evidence.surface.planes)
                           : fit_planes<B>(model.device(), model.points, neighbourhood->neighbours, progress);
  model.forest = span_and_align<B>(model.points, neighbourhood->neighbours, planes, progress);
  if (!model.confidence.empty()) return;
  const Signs signs = signs_of<B>(evidence.surface, model.planes);
  model.confidence = rate_signs<B>(evidence.surface, evidence.votes, {copy_planes<B>(model.planes)},
                                   find_objectors<B>(evidence.surface, evidence.votes, signs));
}

}  // namespace

void Model::require_regions() const {
  if (!has_regions()) throw Error("there are no components, patches or branches until normals are oriented");
}

std::shared_ptr<const Neighbourhood> Model::neighbourhood(const Progress& progress) const {
  if (!graph) throw Error("the neighbours have not been found");
  const std::scoped_lock lock(cache_mutex_);
  if (!cache_)
    cache_ = find_neighbourhood(points, rows, *graph, oriented ? WithVotes::yes : WithVotes::no, progress);
  return cache_;
}

void Model::cache(std::shared_ptr<const Neighbourhood> neighbourhood) const {
  const std::scoped_lock lock(cache_mutex_);
  cache_.swap(neighbourhood);
}

std::unique_ptr<Model> model_of(Device& device, const HostCloud& cloud, const Progress& progress) {
  device.require_memory(model_memory(cloud.positions.size()));
  auto model = ordered_points(device, cloud, progress);
  gather_fields(*model, cloud);
  if (!cloud.components.empty()) {
    model->forest.components = URCHIN_DISPATCH(device, gather_numbers, *model,
                                               Buffer<std::uint32_t>::to_read(device, cloud.components));
  }
  progress.throw_if_cancelled();
  prepare_to_draw(*model, URCHIN_DISPATCH(device, guess_reaches, model->points), 6);
  return model;
}

std::size_t analysis_memory(std::size_t points, const GraphSettings& settings) {
  return normals_memory(points, {.k = static_cast<int>(settings.k), .orientation = Orientation::vote}) +
         model_memory(points);
}

std::unique_ptr<Model> analyse(Device& device, const HostCloud& cloud, const GraphSettings& settings,
                               std::vector<std::uint32_t> pinned_rows, const Progress& progress) {
  if (cloud.normals.empty()) throw Error("the cloud has no normals yet");
  device.require_memory(analysis_memory(cloud.positions.size(), settings));
  auto model = ordered_points(device, cloud, progress);
  if (settings.merges_duplicates)
    model->duplicates =
        URCHIN_DISPATCH(device, remove_duplicates, device, model->points, std::move(pinned_rows));
  gather_fields(*model, cloud);
  model->graph = settings;
  if (model->oriented) URCHIN_DISPATCH(device, span_and_rate, *model, settings, progress);
  find_regions(*model, progress);
  return model;
}

std::unique_ptr<Model> model_of(NormalsResult result, const Progress& progress) {
  if (result.neighbours.table.size() < result.neighbours.layout.size_for(result.points.size()) ||
      (result.forest && !result.evidence))
    throw Error("the result was computed in parts, and its votes were not kept");
  auto model = std::make_unique<Model>();
  model->graph = graph_settings_of(result);
  model->owner = result.device;
  model->rows = result.rows;
  model->points = std::move(result.points);
  model->duplicates = std::move(result.twins);
  model->planes = std::move(result.planes);
  model->confidence = std::move(result.confidence);
  model->computed = model->has_normals = true;
  model->faces_scanner =
      result.reasoning && (result.reasoning->inward || result.reasoning->sensor_points > 0);
  const auto neighbourhood = std::make_shared<Neighbourhood>(std::move(result.neighbours), result.evidence);
  if (result.forest) {
    model->oriented = true;
    model->forest = std::move(*result.forest);
    model->answers = std::move(result.evidence->answers);
    result.evidence->attach(model->points, neighbourhood->neighbours);
  }
  model->cache(neighbourhood);
  find_regions(*model, progress);
  return model;
}

}  // namespace urchin::cloud
