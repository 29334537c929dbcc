#pragma once

#include <memory>

#include "gpu/device.hpp"

// NVIDIA cards, for code that must also compile without CUDA. cuda_device.cpp or without_cuda.cpp defines
// these.
namespace urchin::gpu {

[[nodiscard]] DeviceSurvey survey_cuda();

/// `card` is one that the survey lists. Throws an Error if it is busy, or cannot run this build's code.
[[nodiscard]] std::shared_ptr<Device> open_card(const DeviceInfo& card);

}  // namespace urchin::gpu
