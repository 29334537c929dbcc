#include "gpu/device.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/runtime/cards.hpp"
#include "gpu/runtime/cpu_device.hpp"
#include "gpu/runtime/device_choice.hpp"

namespace urchin::gpu {
namespace {

/// A job that asks for the CPU need not wait for the CUDA driver to start.
DeviceSurvey survey_for(BackendChoice choice) {
  if (choice != BackendChoice::cpu) return survey_devices();
  return {.devices = {describe_cpu()}, .why_no_cuda = "the CPU was asked for"};
}

}  // namespace

void* Device::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const bool allowed = allocations_left_-- > 0 && bytes <= limit_ - std::min(limit_, bytes_in_use());
  void* const memory = allowed ? acquire(bytes) : nullptr;
  if (memory == nullptr) {
    throw OutOfMemory(info_.name + " ran out of memory: the job holds " + byte_size(in_use_) + " and needs " +
                      byte_size(bytes) + " more");
  }
  const std::size_t now = in_use_ += bytes;
  for (std::size_t peak = peak_; peak < now && !peak_.compare_exchange_weak(peak, now);) {
  }
  return memory;
}

void Device::deallocate(void* memory, std::size_t bytes) noexcept {
  if (memory == nullptr) return;
  release(memory);
  in_use_ -= bytes;
}

std::size_t Device::room() const {
  return std::min(available_bytes(), limit_ - std::min(limit_, bytes_in_use()));
}

void Device::require_memory(std::size_t bytes) const {
  const std::size_t available = room();
  if (bytes > available) {
    throw OutOfMemory("the job needs " + byte_size(bytes) + " of memory, and " + info_.name + " has " +
                      byte_size(available) + " to give");
  }
}

void Device::download(void* target, const void* source, std::size_t bytes) {
  if (bytes == 0) return;
  copy_to_host(target, source, bytes);
  downloaded_ += bytes;
}

const DeviceInfo& DeviceSurvey::preferred() const {
  return *std::ranges::find(devices, "", &DeviceInfo::obstacle);
}

const DeviceSurvey& survey_devices() {
  static const DeviceSurvey survey = [] {
    DeviceSurvey found = survey_cuda();
    found.devices.push_back(describe_cpu());
    return found;
  }();
  return survey;
}

std::shared_ptr<Device> open_device(BackendChoice choice) {
  return open_best_device(choice, survey_for(choice), open_card);
}

std::shared_ptr<Device> open_device(BackendChoice choice, int index) {
  return open_numbered_device(choice, index, survey_for(choice), open_card);
}

}  // namespace urchin::gpu
