#pragma once

#include <span>

#include "core/cloud/formats/codecs.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/io/columns.hpp"

namespace urchin::cloud {

/// Decodes some rows of a LAS or LAZ file on all cores. `columns` are those of its format's own
/// dimensions, then those of its extras.
void read_las_points(const ByteSource& file, const LasHeader& header, RowRun rows,
                     std::span<const Column> columns, const Progress& progress);

}  // namespace urchin::cloud
