#include "gpu/cloud/drawing.hpp"

#include <cmath>

#include "gpu/cloud/stages/stages.hpp"

namespace urchin::cloud {
namespace {

EdgeSample sample_edges(gpu::Device& device, const gpu::Buffer<Edge>& edges, std::size_t most) {
  const std::size_t stride = stride_for(edges.size(), most);
  return gpu::dispatch(
      device, [&]<gpu::Backend B> { return EdgeSample{strided_edges<B>(device, edges, stride), stride}; });
}

}  // namespace

EdgeSample sample_links(const NormalsResult& result, std::size_t most) {
  const std::size_t stride = stride_for(result.points.size() * result.neighbours.layout.k, most);
  return gpu::dispatch(*result.device, [&]<gpu::Backend B> {
    return EdgeSample{strided_links<B>(*result.device, result.neighbours, stride), stride};
  });
}

EdgeSample sample_forest(const NormalsResult& result, std::size_t most) {
  return result.forest ? sample_edges(*result.device, result.forest->edges, most) : EdgeSample();
}

EdgeSample sample_doubts(const NormalsResult& result, std::size_t most) {
  return sample_edges(*result.device, result.doubtful_links, most);
}

float typical_reach(const NormalsResult& result) {
  return std::sqrt(gpu::dispatch(*result.device, [&]<gpu::Backend B> {
    return geometric_mean<B>(*result.device, result.neighbours.squared_reach);
  }));
}

}  // namespace urchin::cloud
