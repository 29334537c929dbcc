#include <algorithm>
#include <array>
#include <span>

#include <cuda_gl_interop.h>

#include "core/error.hpp"
#include "gpu/runtime/cuda_device.hpp"

namespace urchin::gpu {
namespace {

struct Unregister {
  void operator()(cudaGraphicsResource_t resource) const noexcept {
    report(cudaGraphicsUnregisterResource(resource), "releasing an OpenGL buffer");
  }
};

void require_drawing(int card) {
  std::array<int, 16> cards{};
  unsigned count = 0;
  check(cudaGLGetDevices(&count, cards.data(), cards.size(), cudaGLDeviceListAll),
        "looking for the card that draws the window");
  const auto drawing = std::span(cards).first(std::min<std::size_t>(count, cards.size()));
  if (std::ranges::find(drawing, card) == drawing.end()) throw Error("another card draws the window");
}

}  // namespace

// Results never change, so a buffer is written once and stays registered no longer than that.
void CudaDevice::copy_to_gl_buffer(unsigned handle, const void* source, std::size_t bytes) {
  cudaStream_t stream = activate();
  require_drawing(info().index);
  cudaGraphicsResource_t resource = nullptr;
  check(cudaGraphicsGLRegisterBuffer(&resource, handle, cudaGraphicsRegisterFlagsWriteDiscard),
        "registering an OpenGL buffer");
  const std::unique_ptr<cudaGraphicsResource, Unregister> registration(resource);

  check(cudaGraphicsMapResources(1, &resource, stream), "mapping an OpenGL buffer");
  void* target = nullptr;
  std::size_t room = 0;
  cudaError_t status = cudaGraphicsResourceGetMappedPointer(&target, &room, resource);
  if (status == cudaSuccess && room < bytes) status = cudaErrorMemoryAllocation;
  if (status == cudaSuccess)
    status = cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice, stream);
  check(cudaGraphicsUnmapResources(1, &resource, stream), "unmapping an OpenGL buffer");
  check(status, "filling an OpenGL buffer");
  synchronize();
}

}  // namespace urchin::gpu
