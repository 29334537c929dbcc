#include <algorithm>
#include <array>
#include <span>

#include <cuda_gl_interop.h>

#include "core/error.hpp"
#include "gpu/gl_link.hpp"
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

void copy_into(cudaGraphicsResource_t resource, Device& device, const void* source, std::size_t bytes) {
  cudaStream_t stream = stream_of(device);
  check(cudaGraphicsMapResources(1, &resource, stream), "mapping an OpenGL buffer");
  void* target = nullptr;
  std::size_t room = 0;
  cudaError_t status = cudaGraphicsResourceGetMappedPointer(&target, &room, resource);
  if (status == cudaSuccess && room < bytes) status = cudaErrorMemoryAllocation;
  if (status == cudaSuccess)
    status = cudaMemcpyAsync(target, source, bytes, cudaMemcpyDeviceToDevice, stream);
  check(cudaGraphicsUnmapResources(1, &resource, stream), "unmapping an OpenGL buffer");
  check(status, "filling an OpenGL buffer");
  device.synchronize();
}

}  // namespace

GlLink link_to_gl_buffer(Device& device, unsigned handle) {
  if (device.backend() != Backend::cuda) throw Error("the data is in the CPU's memory");
  static_cast<void>(stream_of(device));
  require_drawing(device.info().index);
  cudaGraphicsResource_t resource = nullptr;
  check(cudaGraphicsGLRegisterBuffer(&resource, handle, cudaGraphicsRegisterFlagsWriteDiscard),
        "registering an OpenGL buffer");
  return [registration = std::shared_ptr<cudaGraphicsResource>(resource, Unregister())](
             Device& holder, const void* source, std::size_t bytes) {
    copy_into(registration.get(), holder, source, bytes);
  };
}

// Results never change, so a buffer is written once and stays registered no longer than that.
void CudaDevice::copy_to_gl_buffer(unsigned handle, const void* source, std::size_t bytes) {
  link_to_gl_buffer(*this, handle)(*this, source, bytes);
}

}  // namespace urchin::gpu
