#pragma once

#include <functional>
#include <memory>

#include "gpu/device.hpp"

// What `open_device` decides, for any list of cards, so that it can be tested without one.
namespace urchin::gpu {

/// Throws an Error that gives the cause, if the card does not open.
using CardOpener = std::function<std::shared_ptr<Device>(const DeviceInfo& card)>;

/// The first card that opens; if none does, the CPU, or an Error when `choice` demands CUDA.
[[nodiscard]] std::shared_ptr<Device> open_best_device(BackendChoice choice, const DeviceSurvey& survey,
                                                       const CardOpener& open);

/// The card of that number and no other. Where the survey lists no usable card, device 0 is the CPU.
[[nodiscard]] std::shared_ptr<Device> open_numbered_device(BackendChoice choice, int index,
                                                           const DeviceSurvey& survey,
                                                           const CardOpener& open);

}  // namespace urchin::gpu
