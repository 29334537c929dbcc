#include "gpu/cloud/drawing.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "gpu/cloud/editing/kernels.hpp"

namespace urchin::cloud {
namespace {

template <class T>
Buffer<T> upload_rows(const Model& model, std::span<const T> by_row) {
  if (by_row.size() != model.rows) throw Error("there is not one value for each row");
  return Buffer<T>::to_read(model.device(), by_row);
}

}  // namespace

Buffer<Stroke> strokes_of(const Draft& draft, Lines lines, const Sight& sight, float gap, std::size_t most) {
  if (!draft.model->has_normals) return {};
  return URCHIN_DISPATCH(draft.model->device(), thinned_strokes, draft, lines, sight, std::max(gap, 1e-3F),
                         most);
}

Buffer<Stroke> strokes_of(const Draft& draft, const Buffer<Edge>& edges, const Sight& sight,
                          std::size_t most) {
  return URCHIN_DISPATCH(draft.model->device(), edge_strokes, draft, edges, sight, most);
}

Buffer<Stroke> strokes_to(const Draft& draft, const Buffer<Vec3>& ends, const Sight& sight, float gap,
                          std::size_t most) {
  if (ends.size() != draft.model->size()) throw Error("there is not one end for each point");
  return URCHIN_DISPATCH(draft.model->device(), reaching_strokes, draft, ends, sight, std::max(gap, 1e-3F),
                         most);
}

Buffer<float> values_of(const Draft& draft, Quantity quantity) {
  return URCHIN_DISPATCH(draft.model->device(), quantity_values, draft, quantity);
}

Buffer<float> values_by_slot(const Model& model, std::span<const float> by_row) {
  return URCHIN_DISPATCH(model.device(), gather_values, model, upload_rows(model, by_row));
}

Buffer<Vec3> vectors_by_slot(const Model& model, std::span<const Vec3> by_row) {
  return URCHIN_DISPATCH(model.device(), gather_vectors, model, upload_rows(model, by_row));
}

Buffer<float> angles_to(const Draft& draft, const Buffer<Vec3>& others) {
  if (others.size() != draft.model->size())
    throw Error("there is not one normal for each point to compare with");
  return URCHIN_DISPATCH(draft.model->device(), angle_values, draft, others);
}

std::size_t count_above(const Draft& draft, const Buffer<float>& values, float least) {
  return URCHIN_DISPATCH(draft.model->device(), count_values_above, draft, values, least);
}

std::vector<float> sample_values(const Draft& draft, const Buffer<float>& values, std::size_t most) {
  const RawVector<float> all =
      URCHIN_DISPATCH(draft.model->device(), strided_values, draft, values, stride_for(values.size(), most))
          .download();
  std::vector<float> sample;
  std::ranges::copy_if(all, std::back_inserter(sample), [](float value) { return std::isfinite(value); });
  std::ranges::sort(sample);
  return sample;
}

}  // namespace urchin::cloud
