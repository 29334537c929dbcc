#include "gpu/runtime/cpu_device.hpp"

#include <cstring>
#include <new>

#include <tbb/info.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::gpu {
namespace {

class CpuDevice final : public Device {
 public:
  CpuDevice() : Device(describe_cpu()) {}

  void upload(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }

  void copy_to_gl_buffer(unsigned /*handle*/, const void* /*source*/, std::size_t /*bytes*/) override {
    throw Error("the data is in the CPU's memory");
  }

 private:
  static constexpr std::align_val_t cache_line{64};

  void* acquire(std::size_t bytes) override { return ::operator new(bytes, cache_line, std::nothrow); }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }
  void copy_to_host(void* target, const void* source, std::size_t bytes) override {
    std::memcpy(target, source, bytes);
  }
  [[nodiscard]] std::size_t available_bytes() const override {
    return info().memory - std::min(info().memory, bytes_in_use());
  }
};

}  // namespace

DeviceInfo describe_cpu() {
  const auto threads = static_cast<std::size_t>(tbb::info::default_concurrency());
  return {.backend = Backend::cpu,
          .name = "CPU (" + counted(threads, "thread") + ")",
          .memory = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE))};
}

std::shared_ptr<Device> open_cpu() { return std::make_shared<CpuDevice>(); }

}  // namespace urchin::gpu
