#include "gpu/runtime/cpu_device.hpp"

#include <new>

#include <tbb/info.h>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"

namespace urchin::gpu {
namespace {

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(DeviceInfo info) : Device(std::move(info)) {}

  void upload(void* target, const void* source, std::size_t bytes) override {
    copy_in_parallel(target, source, bytes);
  }

  void copy_to_gl_buffer(unsigned /*handle*/, const void* /*source*/, std::size_t /*bytes*/) override {
    throw Error("the data is in the CPU's memory");
  }

 private:
  static constexpr std::align_val_t cache_line{64};

  void* acquire(std::size_t bytes) override {
    void* const memory = ::operator new(bytes, cache_line, std::nothrow);
    if (memory != nullptr) prefer_huge_pages(memory, bytes);
    return memory;
  }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }
  void copy_to_host(void* target, const void* source, std::size_t bytes) override {
    copy_in_parallel(target, source, bytes);
  }
  /// The system does not count the device's own buffers until they have been written to.
  [[nodiscard]] std::size_t available_bytes() const override {
    return std::min(spare_memory(), info().memory - std::min(info().memory, bytes_in_use()));
  }
};

}  // namespace

DeviceInfo describe_cpu() {
  const auto threads = static_cast<std::size_t>(tbb::info::default_concurrency());
  return {.backend = Backend::cpu,
          .name = "CPU (" + counted(threads, "thread") + ")",
          .memory = physical_memory()};
}

std::shared_ptr<Device> open_cpu(std::string why_no_card) {
  DeviceInfo info = describe_cpu();
  info.why_no_card = std::move(why_no_card);
  return std::make_shared<CpuDevice>(std::move(info));
}

}  // namespace urchin::gpu
