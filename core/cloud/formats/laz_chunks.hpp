#pragma once

#include "core/cloud/formats/las_header.hpp"

namespace urchin::cloud {

// Both throw for damage that LASzip would not survive.

/// The place of the table that ends the compressed points.
[[nodiscard]] std::size_t checked_chunk_table(const ByteSource& file, const LasHeader& header);

/// This reads all the compressed points, if there are any.
void check_chunks(const ByteSource& file, const LasHeader& header, const Progress& progress);

}  // namespace urchin::cloud
