#pragma once

#include <QString>
#include <utility>

#include "gpu/device.hpp"

namespace urchin::ui {

/// The status bar's text about a device, and its tooltip, which ends with `detail`. They tell if the device
/// is the CPU in place of a card that could not be used, and why.
[[nodiscard]] std::pair<QString, QString> device_status(const gpu::DeviceInfo& device, const QString& detail);

}  // namespace urchin::ui
