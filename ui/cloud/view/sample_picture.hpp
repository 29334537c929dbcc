#pragma once

#include <QImage>

#include "core/cloud/samples.hpp"

namespace urchin::ui {

/// A sample as the view first shows it, on a clear ground. It needs no OpenGL, so any thread may ask.
[[nodiscard]] QImage sample_picture(const cloud::Sample& sample, QSize size);

}  // namespace urchin::ui
