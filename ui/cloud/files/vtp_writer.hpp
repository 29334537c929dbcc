#pragma once

#include <filesystem>

#include "core/cloud/point_cloud.hpp"
#include "core/progress.hpp"

namespace urchin::ui {

/// Writes VTK's XML PolyData, for ParaView: every field, and a mesh's faces or a graph's edges. It is here
/// and not among the other formats because it needs VTK.
void write_vtp(const std::filesystem::path& path, const cloud::PointCloud& cloud, const Progress& progress,
               Notes& notes);

}  // namespace urchin::ui
