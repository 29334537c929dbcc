#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/cloud/formats.hpp"

namespace urchin::cli {

/// Around the rows that are points.
[[nodiscard]] cloud::FiniteBounds box_of(const cloud::PointCloud& cloud);
/// The same for a file that may be too large for memory. Empty for one that cannot be read in pieces.
[[nodiscard]] cloud::FiniteBounds box_in_pieces(const std::string& path, const cloud::ReadOptions& reading,
                                                const Progress& progress);

/// For each box, whether another lies beside it as the next tile of a survey does: they touch or nearly do,
/// and mostly do not overlap. An empty box has no such neighbour.
[[nodiscard]] std::vector<bool> adjoin_others(std::span<const cloud::FiniteBounds> boxes);

[[nodiscard]] std::string note_on_adjoining(std::size_t files);

}  // namespace urchin::cli
