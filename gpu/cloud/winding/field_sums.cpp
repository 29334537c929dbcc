#include "gpu/cloud/winding/field_sums.hpp"

#ifdef __CUDACC__
#include "gpu/cloud/winding/field_warps.hpp"
#else
#include "gpu/cloud/winding/field_lanes.hpp"
#endif

namespace urchin::cloud {
namespace {

template <class Result>
Buffer<Result> sum_at_targets(const FieldTerms& terms, const Progress& progress) {
  Device& device = *terms.targets->device();
  Buffer<Result> results(device, terms.targets->size());
  fill_sums(device,
            {terms.tree, terms.sources, terms.targets->data(), static_cast<std::uint32_t>(results.size()),
             terms.lists->starts.data(), terms.lists->places.data(), terms.widening},
            results.data(), progress);
  return results;
}

}  // namespace

template <>
Interactions list_interactions<gpu::this_backend>(const ClusterArrays& tree, const Buffer<Ball>& targets,
                                                  const Progress& progress) {
  Device& device = *targets.device();
  Interactions lists{gpu::filled(device, packets_for(targets.size()) + 1, std::uint64_t{0}), {}};
  fill_lists(device,
             {tree, nullptr, targets.data(), static_cast<std::uint32_t>(targets.size()), nullptr, nullptr, 1},
             lists, progress);
  return lists;
}

template <>
Buffer<Reading> sum_field<gpu::this_backend, Reading>(const FieldTerms& terms, const Progress& progress) {
  return sum_at_targets<Reading>(terms, progress);
}

template <>
Buffer<Vec3> sum_field<gpu::this_backend, Vec3>(const FieldTerms& terms, const Progress& progress) {
  return sum_at_targets<Vec3>(terms, progress);
}

}  // namespace urchin::cloud
