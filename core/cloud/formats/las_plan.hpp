#pragma once

#include <functional>
#include <vector>

#include "core/cloud/formats/las_dimensions.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/cloud/point_cloud.hpp"
#include "core/io/output_file.hpp"

namespace urchin::cloud {

enum class LasKind : std::uint8_t { plain, compressed, copc };

/// Where each of a cloud's fields goes in a LAS file.
struct LasPlan {
  struct Standard {
    const LasDimension* dimension;
    const Field* field;
    double factor = 1;
  };

  struct Extra {
    std::string name;
    const Field* field;
    std::optional<double> no_data{};  ///< Is written for NaN.
  };

  LasHeader header;
  std::vector<Standard> standard;
  std::vector<Extra> extras;
  std::vector<std::uint32_t> rows;  ///< Those with a finite position.
};

/// The plan refers to `cloud`'s fields. `notes` gains whatever LAS makes it round, rename or drop.
[[nodiscard]] LasPlan plan_las(const PointCloud& cloud, LasKind kind, Notes& notes);

/// For so many rows without a finite position.
[[nodiscard]] std::string note_on_unplaced_rows(std::size_t rows);

/// Writes the rows of each plan in turn, until `next` gives null. They have one header, and each lasts until
/// the next call. Not for COPC.
void write_las_plans(OutputFile& file, LasKind kind, const std::function<const LasPlan*()>& next,
                     const Progress& progress);

}  // namespace urchin::cloud
