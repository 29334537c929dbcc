#include "gpu/device.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/runtime/cpu_device.hpp"
#include "gpu/runtime/cuda_device.hpp"

namespace urchin::gpu {

void* Device::allocate(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  void* const memory = bytes <= limit_ - std::min(limit_, bytes_in_use()) ? acquire(bytes) : nullptr;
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

void Device::require_memory(std::size_t bytes) const {
  const std::size_t available = std::min(available_bytes(), limit_ - std::min(limit_, bytes_in_use()));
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
  if (choice == BackendChoice::cpu) return open_cpu();
  const DeviceSurvey& survey = survey_devices();
  if (survey.why_no_cuda.empty()) {
    return std::make_shared<CudaDevice>(survey.preferred());
  }
  if (choice == BackendChoice::cuda) throw Error("CUDA was asked for, but " + survey.why_no_cuda);
  return open_cpu();
}

}  // namespace urchin::gpu
