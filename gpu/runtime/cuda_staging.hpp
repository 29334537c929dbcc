#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <type_traits>

#include <cuda_runtime_api.h>

namespace urchin::gpu {

/// Long copies between a card and ordinary host memory. The driver passes those through pinned memory
/// on one thread; here all cores fill one pinned block while the other crosses the bus.
class CudaStaging {
 public:
  static constexpr std::size_t block_bytes = std::size_t{8} << 20U;

  /// For the current card.
  CudaStaging();

  /// Both return when the copy is done.
  void upload(std::byte* target, const std::byte* source, std::size_t bytes, cudaStream_t stream);
  void download(std::byte* target, const std::byte* source, std::size_t bytes, cudaStream_t stream);

 private:
  struct Release {
    void operator()(std::byte* memory) const noexcept;
    void operator()(cudaEvent_t event) const noexcept;
  };
  struct Block {
    std::unique_ptr<std::byte, Release> memory;
    std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Release> crossed;
  };

  [[nodiscard]] Block& block_at(std::size_t offset) { return blocks_.at(offset / block_bytes % 2); }

  std::mutex in_use_;
  std::array<Block, 2> blocks_;
};

}  // namespace urchin::gpu
