#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/cloud/point_cloud.hpp"

// Each scan of an E57 file says for itself what its colours and intensities run to.

namespace urchin::cloud {

struct ValueRange {
  double low = 0;
  double high = 0;

  friend bool operator==(const ValueRange&, const ValueRange&) = default;
};

struct E57Scan {
  std::vector<Field> fields;
  Scan scan;
  std::optional<ValueRange> colours;
  std::optional<ValueRange> intensities;
};

/// Puts the colours of all scans on one of the usual scales, and their intensities on the widest of theirs.
void bring_to_one_range(std::span<E57Scan> scans, Notes& notes);

}  // namespace urchin::cloud
