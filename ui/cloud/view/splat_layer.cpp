#include "ui/cloud/view/splat_layer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace urchin::ui {
namespace {

template <class T>
std::shared_ptr<const gpu::Buffer<T>> held_by(const cloud::Draft& draft, const gpu::Buffer<T>& array) {
  return {draft.model, &array};
}

}  // namespace

std::vector<GlBuffer*> SplatLayer::show(Splats splats) {
  splats_ = std::move(splats);
  const cloud::Draft& draft = splats_.draft;
  points_.mirror(draft.model ? held_by(draft, draft.model->points) : nullptr);
  planes_.mirror(draft.model ? held_by(draft, draft.model->planes) : nullptr);
  footprints_.mirror(draft.model ? held_by(draft, draft.model->footprints) : nullptr);
  marks_.mirror(draft.marks);
  values_.mirror(splats_.values);
  return {&points_, &planes_, &footprints_, &marks_, &values_};
}

void SplatLayer::bind_samples(std::uint32_t tile_size) {
  if (sampled_size_ != tile_size) {
    std::vector<std::uint32_t> offsets;
    for (std::uint32_t stride = 1; stride <= tile_size; stride *= 2) {
      for (std::uint32_t offset = 0; offset < tile_size; offset += stride) offsets.push_back(offset);
    }
    if (!samples_->Upload(offsets, vtkOpenGLBufferObject::ElementArrayBuffer))
      throw Error("uploading to the graphics card failed: " + samples_->GetError());
    sampled_size_ = tile_size;
  }
  samples_->Bind();
}

std::size_t SplatLayer::draw(const Canvas& canvas, std::span<const TileDetail> tiles) {
  if (tiles.empty()) return 0;
  const cloud::Model& model = *splats_.draft.model;
  vtkShaderProgram& program = begin(canvas);
  feed(program, "position", points_, 3, sizeof(cloud::Point));
  // An input that the shader will not look at must be fed all the same.
  feed(program, "plane", model.has_normals ? planes_ : points_, 3, sizeof(cloud::Plane));
  feed(program, "footprint", footprints_, 3, sizeof(cloud::Footprint), VTK_UNSIGNED_CHAR);
  feed(program, "marks", marks_, 1, 1, VTK_UNSIGNED_CHAR);
  feed(program, "value", values_.bytes() > 0 ? values_ : points_, 1, sizeof(float));
  bind_samples(model.tile_size);
  set_point_paint(program, splats_, canvas);
  program.SetUniformi("has_normals", model.has_normals ? 1 : 0);
  program.SetUniformi("only_selected", splats_.only_selected ? 1 : 0);
  program.SetUniformf("point_scale", splats_.point_scale);

  std::size_t drawn = 0;
  for (std::uint32_t level = 0; (1U << level) <= model.tile_size; ++level) {
    std::vector<GLsizei> counts;
    std::vector<GLint> firsts;
    for (const TileDetail detail : tiles) {
      if (detail.level != level) continue;
      counts.push_back(static_cast<GLsizei>(points_drawn(model, detail)));
      firsts.push_back(static_cast<GLint>(detail.tile * model.tile_size));
      drawn += points_drawn(model, detail);
    }
    if (counts.empty()) continue;
    // A sample along the curve is evener than a random one, so it needs less overlap.
    program.SetUniformf("growth", level == 0 ? 1 : std::sqrt(0.75F + 0.5F * static_cast<float>(1U << level)));
    const std::size_t start =
        std::size_t{2} * (model.tile_size - (model.tile_size >> level)) * sizeof(std::uint32_t);
    const std::vector<const void*> starts(counts.size(), std::bit_cast<const void*>(start));
    canvas.gl->glMultiDrawElementsBaseVertex(GL_POINTS, counts.data(), GL_UNSIGNED_INT, starts.data(),
                                             static_cast<GLsizei>(counts.size()), firsts.data());
  }
  end();
  return drawn;
}

void SplatLayer::release() {
  Layer::release();
  for (GlBuffer* const buffer : {&points_, &planes_, &footprints_, &marks_, &values_}) buffer->release();
  samples_->ReleaseGraphicsResources();
  sampled_size_ = 0;
}

}  // namespace urchin::ui
