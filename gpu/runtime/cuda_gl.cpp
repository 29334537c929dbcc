#include <algorithm>
#include <array>
#include <span>

#include <cuda_gl_interop.h>

#include "core/error.hpp"
#include "gpu/runtime/cuda_device.hpp"

namespace urchin::gpu {
namespace {

class RegisteredBuffer final : public SharedGlBuffer {
 public:
  RegisteredBuffer(std::shared_ptr<Device> device, unsigned handle) : device_(std::move(device)) {
    check(cudaGraphicsGLRegisterBuffer(&resource_, handle, cudaGraphicsRegisterFlagsWriteDiscard),
          "registering an OpenGL buffer");
  }
  RegisteredBuffer(const RegisteredBuffer&) = delete;
  RegisteredBuffer& operator=(const RegisteredBuffer&) = delete;
  ~RegisteredBuffer() override {
    report(cudaGraphicsUnregisterResource(resource_), "releasing an OpenGL buffer");
  }

  void copy_from(const void* device_memory, std::size_t bytes) override {
    cudaStream_t stream = stream_of(*device_);
    check(cudaGraphicsMapResources(1, &resource_, stream), "mapping an OpenGL buffer");
    void* target = nullptr;
    std::size_t room = 0;
    cudaError_t status = cudaGraphicsResourceGetMappedPointer(&target, &room, resource_);
    if (status == cudaSuccess && room < bytes) status = cudaErrorMemoryAllocation;
    if (status == cudaSuccess)
      status = cudaMemcpyAsync(target, device_memory, bytes, cudaMemcpyDeviceToDevice, stream);
    // Unmapping orders the copy before later drawing, and must happen even if the copy did not.
    check(cudaGraphicsUnmapResources(1, &resource_, stream), "unmapping an OpenGL buffer");
    check(status, "filling an OpenGL buffer");
  }

 private:
  std::shared_ptr<Device> device_;
  cudaGraphicsResource_t resource_ = nullptr;
};

}  // namespace

std::unique_ptr<SharedGlBuffer> CudaDevice::share_gl_buffer(unsigned handle) {
  static_cast<void>(activate());
  std::array<int, 16> cards{};
  unsigned count = 0;
  check(cudaGLGetDevices(&count, cards.data(), cards.size(), cudaGLDeviceListAll),
        "looking for the card that draws the window");
  const auto drawing = std::span(cards).first(std::min<std::size_t>(count, cards.size()));
  if (std::ranges::find(drawing, info().index) == drawing.end()) throw Error("another card draws the window");
  return std::make_unique<RegisteredBuffer>(shared_from_this(), handle);
}

}  // namespace urchin::gpu
