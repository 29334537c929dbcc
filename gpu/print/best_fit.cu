#include <cuda_runtime.h>

#include "gpu/print/best_fit.hpp"
#include "gpu/runtime/cuda_device.hpp"

namespace urchin::print {
namespace {

__global__ void find_best_fits(BestFit work, std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) work(index);
}

}  // namespace

void run_on_cuda(gpu::Device& device, const BestFit& work, std::size_t count) {
  constexpr unsigned threads = 256;
  find_best_fits<<<static_cast<unsigned>((count + threads - 1) / threads), threads, 0,
                   gpu::stream_of(device)>>>(work, count);
  gpu::check(cudaGetLastError(), "choosing the best templates");
}

}  // namespace urchin::print
