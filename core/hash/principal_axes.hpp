#pragma once

#include <cstdint>
#include <vector>

#include "core/hash/options.hpp"
#include "core/hash/vector_set.hpp"

namespace urchin::hash {

/// Vectors from all over a set, but for far outliers, less their mean. The same set gives the same sample.
struct CentredSample {
  std::vector<double> mean;
  double unit = 1;              ///< The values are in this unit, in which the largest is 1.
  std::vector<float> values{};  ///< Vector by vector.

  [[nodiscard]] std::size_t size() const { return values.size() / mean.size(); }
};

/// For cosines, of their directions.
[[nodiscard]] CentredSample sample_of(const VectorSet& set, const Progress& progress,
                                      Metric metric = Metric::euclidean);

/// The directions in which a sample varies most, at right angles to each other.
struct PrincipalAxes {
  std::vector<float> axes;    ///< Unit vectors, end to end.
  std::vector<float> shares;  ///< Of the variance along each, descending.
};

/// `count` of them, or as many as there are dimensions.
[[nodiscard]] PrincipalAxes principal_axes(const CentredSample& sample, std::size_t count,
                                           const Progress& progress);

}  // namespace urchin::hash
