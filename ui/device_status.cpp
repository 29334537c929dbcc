#include "ui/device_status.hpp"

#include "ui/widgets.hpp"

namespace urchin::ui {

std::pair<QString, QString> device_status(const gpu::DeviceInfo& device, const QString& detail) {
  if (device.why_no_card.empty()) return {to_qt(device.name), detail};
  return {QObject::tr("%1, as no card can be used").arg(to_qt(device.name)),
          QObject::tr("The CPU does the work, because %1. %2").arg(to_qt(device.why_no_card), detail)};
}

}  // namespace urchin::ui
