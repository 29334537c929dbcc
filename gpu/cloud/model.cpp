#include "gpu/cloud/model.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/error.hpp"
#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/orientation/evidence.hpp"

namespace urchin::cloud {
namespace {

/// `squared_reach` is to the kth neighbour.
void prepare_to_draw(Model& model, const Buffer<float>& squared_reach, std::uint32_t k) {
  constexpr std::size_t most_tiles = 2048;
  model.radii = URCHIN_DISPATCH(model.device(), splat_radii, model, squared_reach, k);
  model.tile_size =
      std::bit_ceil(static_cast<std::uint32_t>(std::max<std::size_t>(model.size() / most_tiles, 512)));
  const RawVector<Tile> tiles = URCHIN_DISPATCH(model.device(), cut_tiles, model).download();
  model.tiles.assign(tiles.begin(), tiles.end());
}

}  // namespace

bool Model::has_answers() const { return normals.evidence && !normals.evidence->answers.front().empty(); }

const Forest& Model::forest() const {
  if (!normals.forest) throw Error("there are no components, patches or branches until normals are oriented");
  return *normals.forest;
}

std::unique_ptr<Model> model_of(gpu::Device& device, std::span<const Vec3> positions,
                                std::span<const Vec3> normals, const Progress& progress) {
  device.require_memory(model_memory(positions.size()));
  auto model = std::make_unique<Model>();
  NormalsResult& result = model->normals;
  result.device = device.shared_from_this();
  result.rows = positions.size();
  result.points = URCHIN_DISPATCH(device, order_along_curve, device,
                                  Buffer<Vec3>::upload(device, positions, progress), progress);
  model->has_normals = !normals.empty();
  result.planes = normals.empty() ? URCHIN_DISPATCH(device, guess_planes, result.points)
                                  : URCHIN_DISPATCH(device, planes_with, vectors_by_slot(*model, normals));
  progress.throw_if_cancelled();
  prepare_to_draw(*model, URCHIN_DISPATCH(device, guess_reaches, result.points), 6);
  return model;
}

std::unique_ptr<Model> model_of(NormalsResult result, std::span<const Vec3> earlier,
                                const Progress& progress) {
  if (result.forest && !result.evidence)
    throw Error("the result was computed in parts, and its votes were not kept");
  auto model = std::make_unique<Model>();
  model->normals = std::move(result);
  model->computed = true;
  const NormalsResult& normals = model->normals;
  Device& device = model->device();
  if (normals.forest) {
    normals.evidence->attach(normals);
    model->patches = URCHIN_DISPATCH(device, find_patches, *model, progress);
    progress.advance(1, 2);
    const Buffer<std::uint32_t> anchors = URCHIN_DISPATCH(device, find_anchors, *model);
    model->forks = URCHIN_DISPATCH(device, root_forest, model->forest(), anchors);
  }
  progress.throw_if_cancelled();
  if (!earlier.empty()) model->earlier = vectors_by_slot(*model, earlier);
  prepare_to_draw(*model, normals.neighbours.squared_reach, normals.neighbours.layout.k);
  return model;
}

}  // namespace urchin::cloud
