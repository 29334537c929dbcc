// Values to colour by.

#include <cmath>
#include <limits>
#include <numbers>

#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::uint32_t;

constexpr float no_value = std::numeric_limits<float>::quiet_NaN();

template <class T>
Buffer<T> gathered(const Model& model, const Buffer<T>& by_row) {
  const Point* points = model.points.data();
  const T* values = by_row.data();
  return gpu::tabulate<T>(model.device(), model.size(),
                          [=] URCHIN_PORTABLE(uint32_t slot) { return values[points[slot].row]; });
}

}  // namespace

template <>
Buffer<float> quantity_values<gpu::this_backend>(const Draft& draft, Quantity quantity) {
  const Model& model = *draft.model;
  const DraftView view(draft);
  const ConfidenceView confidence(model);
  const Grouping& groups = quantity == Quantity::component ? model.forest : model.patches;
  const uint32_t* regions = groups.components.data();
  return gpu::tabulate<float>(model.device(), model.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (!view.has_plane(slot)) return +no_value;
    if (quantity == Quantity::curvature)
      return view.planes == nullptr ? +no_value : view.planes[slot].curvature;
    if (quantity == Quantity::confidence)
      return confidence.computed == nullptr ? +no_value : confidence.at(slot, view.marks[slot]);
    if (regions == nullptr) return +no_value;
    // Beyond 2^24 a float would give neighbouring numbers one colour.
    return regions[slot] == no_component ? +no_value : static_cast<float>(regions[slot] % (1U << 24U));
  });
}

template <>
Buffer<float> copy_values<gpu::this_backend>(const Buffer<float>& values) {
  return gpu::copy_of(*values.device(), values);
}

template <>
Buffer<uint32_t> gather_numbers<gpu::this_backend>(const Model& model, const Buffer<uint32_t>& by_row) {
  return gathered(model, by_row);
}

template <>
Buffer<float> gather_values<gpu::this_backend>(const Model& model, const Buffer<float>& by_row) {
  return gathered(model, by_row);
}

template <>
Buffer<Vec3> gather_vectors<gpu::this_backend>(const Model& model, const Buffer<Vec3>& by_row) {
  return gathered(model, by_row);
}

template <>
Buffer<float> angle_values<gpu::this_backend>(const Draft& draft, const Buffer<Vec3>& others) {
  const DraftView view(draft);
  const Vec3* other = others.data();
  return gpu::tabulate<float>(draft.model->device(), others.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (!view.has_plane(slot) || other[slot] == Vec3{0, 0, 0}) return +no_value;
    const Vec3 axis = cross(view.normal(slot), other[slot]);
    const float angle = std::atan2(std::sqrt(dot(axis, axis)), dot(view.normal(slot), other[slot]));
    return std::min(angle * (180 / std::numbers::pi_v<float>), 180.0F);
  });
}

template <>
std::size_t count_values_above<gpu::this_backend>(const Draft& draft, const Buffer<float>& values,
                                                  float least) {
  const DraftView view(draft);
  const float* value = values.data();
  return gpu::count_where(draft.model->device(), values.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return view.exists(slot) && value[slot] > least;
  });
}

template <>
Buffer<float> strided_values<gpu::this_backend>(const Draft& draft, const Buffer<float>& values,
                                                std::size_t stride) {
  const DraftView view(draft);
  const float* value = values.data();
  return gpu::tabulate<float>(draft.model->device(), (values.size() + stride - 1) / stride,
                              [=] URCHIN_PORTABLE(uint32_t index) {
                                const auto slot = static_cast<uint32_t>(index * stride);
                                return view.exists(slot) ? value[slot] : +no_value;
                              });
}

}  // namespace urchin::cloud
