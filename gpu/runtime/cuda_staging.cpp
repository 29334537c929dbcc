#include "gpu/runtime/cuda_staging.hpp"

#include <algorithm>

#include "core/memory.hpp"
#include "gpu/runtime/cuda_device.hpp"

namespace urchin::gpu {

CudaStaging::CudaStaging() {
  for (Block& block : blocks_) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, block_bytes), "pinning host memory");
    block.memory.reset(static_cast<std::byte*>(memory));
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    block.crossed.reset(event);
  }
}

void CudaStaging::Release::operator()(std::byte* memory) const noexcept {
  report(cudaFreeHost(memory), "freeing pinned memory");
}

void CudaStaging::Release::operator()(cudaEvent_t event) const noexcept {
  report(cudaEventDestroy(event), "closing an event");
}

void CudaStaging::upload(std::byte* target, const std::byte* source, std::size_t bytes, cudaStream_t stream) {
  constexpr const char* action = "copying to the card";
  const std::scoped_lock lock(in_use_);
  for (std::size_t offset = 0; offset < bytes; offset += block_bytes) {
    const Block& block = block_at(offset);
    const std::size_t length = std::min(block_bytes, bytes - offset);
    check(cudaEventSynchronize(block.crossed.get()), action);
    copy_in_parallel(block.memory.get(), source + offset, length);
    check(cudaMemcpyAsync(target + offset, block.memory.get(), length, cudaMemcpyHostToDevice, stream),
          action);
    check(cudaEventRecord(block.crossed.get(), stream), action);
  }
  check(cudaStreamSynchronize(stream), action);
}

void CudaStaging::download(std::byte* target, const std::byte* source, std::size_t bytes,
                           cudaStream_t stream) {
  constexpr const char* action = "copying from the card";
  const std::scoped_lock lock(in_use_);
  const auto length_at = [bytes](std::size_t offset) { return std::min(block_bytes, bytes - offset); };
  const auto fetch = [&](std::size_t offset) {
    if (offset >= bytes) return;
    const Block& block = block_at(offset);
    check(cudaMemcpyAsync(block.memory.get(), source + offset, length_at(offset), cudaMemcpyDeviceToHost,
                          stream),
          action);
    check(cudaEventRecord(block.crossed.get(), stream), action);
  };
  fetch(0);
  for (std::size_t offset = 0; offset < bytes; offset += block_bytes) {
    fetch(offset + block_bytes);
    check(cudaEventSynchronize(block_at(offset).crossed.get()), action);
    copy_in_parallel(target + offset, block_at(offset).memory.get(), length_at(offset));
  }
}

}  // namespace urchin::gpu
