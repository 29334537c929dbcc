#pragma once

#include <cstdint>
#include <vector>

#include "core/hash/matches.hpp"

namespace urchin::hash {

/// The rows of each query's true nearest neighbours.
class GroundTruth {
 public:
  /// The first `k` of each list. Throws unless there is a list for each query, of that many rows of the base.
  GroundTruth(const VectorSet& lists, const VectorSet& base, const VectorSet& queries, std::size_t k);

  /// The share of them that are among the matches.
  [[nodiscard]] double recall(const Matches& matches) const;

 private:
  std::size_t k_;
  std::vector<std::uint32_t> rows_;  ///< Ascending for each query.
};

}  // namespace urchin::hash
