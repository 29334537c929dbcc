#include "gpu/mesh/preview.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/cloud/drawing.hpp"
#include "gpu/mesh/thresholds.hpp"

namespace urchin::mesh {

float typical_spacing(const cloud::Model& model) {
  std::vector<float> radii(model.tiles.size());
  std::ranges::transform(model.tiles, radii.begin(), &cloud::Tile::radius);
  std::ranges::sort(radii);
  return radii.empty() ? 0 : cloud::spacing_per_radius * radii[radii.size() / 2];
}

MeshResult preview_mesh(const cloud::Draft& draft, MeshOptions options, Progress& progress) {
  const gpu::Device& device = draft.model->device();
  const std::size_t stride = cloud::stride_for(draft.model->size(), device.backend() == gpu::Backend::cuda
                                                                        ? preview_points_on_a_card
                                                                        : preview_points_on_a_cpu);
  const float spacing = typical_spacing(*draft.model) * std::sqrt(static_cast<float>(stride));
  if (options.cell < cell_in_spacings * spacing) options.cell = 0;
  if (stride > 1) options.trim_distance = std::max(options.trim_distance, spacing);
  options.triangles = 0;
  return compute_mesh(URCHIN_DISPATCH(device, sample_draft, draft, stride), options, progress);
}

}  // namespace urchin::mesh
