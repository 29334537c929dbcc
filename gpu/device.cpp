#include "gpu/device.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/runtime/cards.hpp"
#include "gpu/runtime/cpu_device.hpp"

namespace urchin::gpu {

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
  return open_device(choice, choice == BackendChoice::cpu ? 0 : survey_devices().preferred().index);
}

std::shared_ptr<Device> open_device(BackendChoice choice, int index) {
  const std::string absent = "there is no device " + std::to_string(index);
  if (choice == BackendChoice::cpu || !survey_devices().why_no_cuda.empty()) {
    const std::string why = choice == BackendChoice::cpu ? "it was asked for" : survey_devices().why_no_cuda;
    if (choice == BackendChoice::cuda) throw Error("CUDA was asked for, but " + why);
    if (index != 0) throw Error(absent + ": the only one is 0, the CPU, because " + why);
    return open_cpu();
  }
  const std::vector<DeviceInfo>& devices = survey_devices().devices;
  const std::size_t cards = devices.size() - 1;
  if (index < 0 || std::cmp_greater_equal(index, cards))
    throw Error(absent + ": this computer has " + counted(cards, "NVIDIA card") + ", counted from 0");
  const DeviceInfo& card = devices[static_cast<std::size_t>(index)];
  if (!card.obstacle.empty()) throw Error(card.name + ' ' + card.obstacle);
  return open_card(card);
}

}  // namespace urchin::gpu
