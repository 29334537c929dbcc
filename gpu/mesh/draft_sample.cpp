#include "gpu/mesh/portable.hpp"
#include "gpu/mesh/preview.hpp"

namespace urchin::mesh {
namespace {

OrientedPoints every_nth_point(const cloud::Draft& draft, std::size_t stride) {
  const cloud::Model& model = *draft.model;
  const std::size_t count = (model.size() + stride - 1) / stride;
  const cloud::Point* points = model.points.data();
  const cloud::Plane* planes = model.planes.data();
  const std::uint8_t* marks = draft.marks->data();
  return {
      gpu::tabulate<Vec3>(model.device(), count,
                          [=] URCHIN_PORTABLE(uint32_t index) { return points[index * stride].position; }),
      gpu::tabulate<Vec3>(model.device(), count,
                          [=] URCHIN_PORTABLE(uint32_t index) {
                            const std::uint8_t own = marks[index * stride];
                            const float side = cloud::mark::has(own, cloud::mark::flipped) ? -1 : 1;
                            return planes[index * stride].normal *
                                   (cloud::mark::has(own, cloud::mark::deleted) ? 0 : side);
                          }),
      {}};
}

}  // namespace

template <>
OrientedPoints sample_draft<gpu::this_backend>(const cloud::Draft& draft, std::size_t stride) {
  return every_nth_point(draft, stride);
}

}  // namespace urchin::mesh
