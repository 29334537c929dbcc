#pragma once

#include <string>

#include "ui/cloud/cloud_jobs.hpp"

namespace urchin::ui {

/// The `urchin-cli` line, for a POSIX shell, that computes the same normals. A sample is called ID.ply.
[[nodiscard]] std::string command_for(const CloudDocument& document, cloud::NormalsOptions options,
                                      Placement placement, bool extras);

/// As `parse_pin` and `parse_viewpoint` read them.
[[nodiscard]] std::string text_of(const cloud::Pin& pin);
[[nodiscard]] std::string text_of(const std::array<double, 3>& viewpoint);

}  // namespace urchin::ui
