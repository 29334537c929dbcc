#include "core/hash/ranking.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include "core/hash/weighted_hamming.hpp"

namespace urchin::hash {

void rank_shortlist(const Index& index, const VectorSet& base, std::span<const double> query,
                    std::span<const Hit> shortlist, std::size_t rerank, std::span<Match> best) {
  std::vector<Match> candidates;
  candidates.reserve(shortlist.size());
  for (const Hit hit : shortlist) candidates.push_back({hit, 0});
  const auto is_nearer = [](const Match& a, const Match& b) {
    return std::pair(a.distance, a.hit.row) < std::pair(b.distance, b.hit.row);
  };

  if (rerank > 0 && rerank < candidates.size()) {
    const Encoding encoding = encoding_of(index.planes, query);
    const WeightedHamming distance_to(encoding.code, encoding.margins);
    for (Match& candidate : candidates) candidate.distance = distance_to(index.codes[candidate.hit.row]);
    std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(rerank), is_nearer);
    candidates.resize(rerank);
  }
  Eigen::VectorXd vector(query.size());
  const Eigen::Map<const Eigen::VectorXd> from(query.data(), vector.size());
  for (Match& candidate : candidates) {
    base.read(candidate.hit.row, {vector.data(), query.size()});
    candidate.distance = (vector - from).norm();
  }
  if (rerank > 0) {
    std::ranges::partial_sort_copy(candidates, best, is_nearer);
  } else {
    std::ranges::copy(std::span(candidates).first(best.size()), best.begin());
  }
}

}  // namespace urchin::hash
