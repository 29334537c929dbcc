#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <type_traits>

#include <cuda_runtime_api.h>

#include "gpu/device.hpp"

namespace urchin::gpu {

/// Throws an Error that names `action` and CUDA's cause.
void check(cudaError_t status, std::string_view action);

/// For destructors, which cannot throw: prints the failure.
void report(cudaError_t status, const char* action) noexcept;

class CudaStaging;

/// A stream and a memory pool on one card.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(DeviceInfo info);

  /// Makes the card the calling thread's current one, and returns the stream to queue work on.
  [[nodiscard]] cudaStream_t activate() const;

  void upload(void* target, const void* source, std::size_t bytes) override;
  void expect_long_copies() override;
  [[nodiscard]] std::uintptr_t stream_handle() const override {
    return reinterpret_cast<std::uintptr_t>(stream_.get());
  }
  void synchronize() override;
  void trim() override;
  [[nodiscard]] std::size_t peak_reserved_bytes() const override;
  void copy_to_gl_buffer(unsigned handle, const void* source, std::size_t bytes) override;

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const noexcept;
    void operator()(cudaMemPool_t pool) const noexcept;
  };

  void* acquire(std::size_t bytes) override;
  void release(void* memory) noexcept override;
  void copy_to_host(void* target, const void* source, std::size_t bytes) override;
  [[nodiscard]] std::size_t available_bytes() const override;
  [[nodiscard]] std::size_t pool_figure(cudaMemPoolAttr attribute) const;
  /// Null for a copy that should go directly.
  [[nodiscard]] CudaStaging* staging_for(std::size_t bytes);

  std::unique_ptr<std::remove_pointer_t<cudaMemPool_t>, Destroy> pool_;
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy> stream_;
  std::mutex making_staging_;
  std::shared_ptr<CudaStaging> staging_;
};

/// The stream of a device whose back end is CUDA, with its card made current.
[[nodiscard]] inline cudaStream_t stream_of(const Device& device) {
  return dynamic_cast<const CudaDevice&>(device).activate();
}

}  // namespace urchin::gpu
