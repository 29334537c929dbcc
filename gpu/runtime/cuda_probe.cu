#include "gpu/runtime/cuda_probe.hpp"

namespace urchin::gpu {
namespace {

__global__ void do_nothing() {}

}  // namespace

cudaError_t load_a_kernel() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, do_nothing);
}

}  // namespace urchin::gpu
