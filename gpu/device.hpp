#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/parameter.hpp"

namespace urchin::gpu {

enum class Backend : std::uint8_t { cpu, cuda };

[[nodiscard]] constexpr const char* name_of(Backend backend) {
  return backend == Backend::cuda ? "cuda" : "cpu";
}

/// Whether a loop is its stage's whole work, and so the measure of its progress.
enum class Report : std::uint8_t { progress, nothing };

struct DeviceInfo {
  Backend backend = Backend::cpu;
  int index = 0;  ///< CUDA's number for the card.
  std::string name{};
  std::size_t memory = 0;
  std::string obstacle{};  ///< Why it cannot run Urchin's jobs; empty when it can.
  /// For a CPU that was opened because none of the computer's cards could be: what is wrong with them.
  std::string why_no_card{};
};

struct DeviceSurvey {
  std::vector<DeviceInfo> devices;  ///< The NVIDIA cards, then the CPU.
  std::string why_no_cuda;          ///< Empty when a card can be used.

  /// The first card that can be used, or else the CPU.
  [[nodiscard]] const DeviceInfo& preferred() const;
};

/// One job's place on a card or on the CPU: an ordered queue of work, and counted memory.
/// Give each job its own, so that drawing one result never waits for the next job's kernels.
/// Any thread may use it. Buffers keep it alive, so it is always held by a shared_ptr.
class Device : public std::enable_shared_from_this<Device> {
 public:
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] Backend backend() const { return info_.backend; }
  /// Whether the two are the same card, or both the CPU.
  [[nodiscard]] bool shares_memory(const Device& other) const {
    return backend() == other.backend() && info_.index == other.info_.index;
  }

  /// Uninitialised memory. Throws OutOfMemory.
  [[nodiscard]] void* allocate(std::size_t bytes);
  void deallocate(void* memory, std::size_t bytes) noexcept;

  /// How many more bytes it could give now.
  [[nodiscard]] std::size_t room() const;
  /// Throws OutOfMemory, with both figures, if `bytes` more are out of the question.
  void require_memory(std::size_t bytes) const;
  void limit_memory(std::size_t bytes) { limit_ = bytes; }
  /// To rehearse exhaustion: so many more allocations succeed, and the rest fail.
  void limit_allocations(std::int64_t count) { allocations_left_ = count; }
  [[nodiscard]] std::size_t bytes_in_use() const { return in_use_; }
  [[nodiscard]] std::size_t peak_bytes() const { return peak_; }
  /// For a device that goes on to another job.
  void forget_peak() { peak_ = bytes_in_use(); }
  [[nodiscard]] std::size_t bytes_downloaded() const { return downloaded_; }

  /// Both wait for earlier work and return when the copy is done.
  virtual void upload(void* target, const void* source, std::size_t bytes) = 0;
  void download(void* target, const void* source, std::size_t bytes);

  /// Makes copies of a few megabytes faster from now on. One of tens of megabytes does that by itself.
  virtual void expect_long_copies() {}

  /// The handle of its CUDA stream, as DLPack passes it between libraries; 0 on the CPU.
  [[nodiscard]] virtual std::uintptr_t stream_handle() const { return 0; }

  /// Waits for all queued work, and throws if any of it failed.
  virtual void synchronize() {}

  /// Hands memory that is cached for reuse back to the system.
  virtual void trim() {}

  /// The most that the allocator has taken from the system, its cache and padding included.
  [[nodiscard]] virtual std::size_t peak_reserved_bytes() const { return peak_bytes(); }

  /// Copies device memory into a buffer of the current OpenGL context without passing through the
  /// host. Throws an Error that says why it cannot.
  virtual void copy_to_gl_buffer(unsigned handle, const void* source, std::size_t bytes) = 0;

 protected:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}

 private:
  /// Null when there is not enough.
  virtual void* acquire(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void copy_to_host(void* target, const void* source, std::size_t bytes) = 0;
  [[nodiscard]] virtual std::size_t available_bytes() const = 0;

  DeviceInfo info_;
  std::size_t limit_ = std::numeric_limits<std::size_t>::max();
  std::atomic<std::int64_t> allocations_left_ = std::numeric_limits<std::int64_t>::max();
  std::atomic<std::size_t> in_use_ = 0;
  std::atomic<std::size_t> peak_ = 0;
  std::atomic<std::size_t> downloaded_ = 0;
};

/// The first call starts the CUDA driver, which can take a second.
[[nodiscard]] const DeviceSurvey& survey_devices();

/// Unless `choice` is the CPU, the first card that opens. If none does, it throws when CUDA is demanded, and
/// otherwise opens the CPU, whose `info()` says why.
[[nodiscard]] std::shared_ptr<Device> open_device(BackendChoice choice);

/// The card of that number, or if `choice` comes to the CPU, device 0. Throws when it cannot be used.
[[nodiscard]] std::shared_ptr<Device> open_device(BackendChoice choice, int index);

/// Calls the template `work<B>()` for the device's back end. A build without CUDA has only the CPU's.
template <class Work>
decltype(auto) dispatch([[maybe_unused]] const Device& device, const Work& work) {
#ifndef URCHIN_WITHOUT_CUDA
  if (device.backend() == Backend::cuda) return work.template operator()<Backend::cuda>();
#endif
  return work.template operator()<Backend::cpu>();
}

}  // namespace urchin::gpu

/// Calls `kernel<B>(...)` for the back end of `device`.
#define URCHIN_DISPATCH(device, kernel, ...) \
  gpu::dispatch(device, [&]<gpu::Backend B> { return kernel<B>(__VA_ARGS__); })
