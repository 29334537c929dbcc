#pragma once

#include "core/cloud/formats.hpp"

namespace urchin::cloud {

[[nodiscard]] PointCloud read_xyz(std::string_view contents, const Progress& progress, Notes& notes);
void write_xyz(OutputFile& file, const PointCloud& cloud, Encoding encoding, const Progress& progress,
               Notes& notes);

}  // namespace urchin::cloud
