#pragma once

#include "gpu/device.hpp"

namespace urchin::gpu {

[[nodiscard]] DeviceInfo describe_cpu();
[[nodiscard]] std::shared_ptr<Device> open_cpu(std::string why_no_card = {});

}  // namespace urchin::gpu
