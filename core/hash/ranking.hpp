#pragma once

#include <span>
#include <vector>

#include "core/hash/index.hpp"
#include "core/hash/matches.hpp"

namespace urchin::hash {

/// Turns queries' shortlists into their matches. It refers to its arguments, and any thread may use it.
class Ranker {
 public:
  Ranker(const Index& index, const VectorSet& base, const SearchOptions& options);

  /// Fills `best` from a shortlist that is in order. `code` has the query's words.
  void rank(std::span<const double> query, std::span<const Code> code, std::span<const Hit> shortlist,
            std::span<Match> best) const;

 private:
  /// Gives each candidate a guess at its distance, from its code and its length.
  void estimate(std::span<const double> query, std::span<const Code> code, std::span<Match> candidates) const;
  void measure(std::span<const double> query, std::span<Match> candidates) const;

  const Index& index_;
  const VectorSet& base_;
  std::size_t rerank_;
  std::vector<double> normals_;     ///< Of all the words' planes, at unit length.
  std::vector<double> thresholds_;  ///< In the same scale.
  /// Ascending. A long vector may have a great inner product in spite of its direction, so these are always
  /// candidates.
  std::vector<std::uint32_t> longest_;
};

}  // namespace urchin::hash
