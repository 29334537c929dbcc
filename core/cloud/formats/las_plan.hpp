#pragma once

#include <vector>

#include "core/cloud/formats/las_dimensions.hpp"
#include "core/cloud/formats/las_header.hpp"
#include "core/cloud/point_cloud.hpp"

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

}  // namespace urchin::cloud
