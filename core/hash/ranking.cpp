#include "core/hash/ranking.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

#include <Eigen/Core>

#include "core/hash/weighted_hamming.hpp"

namespace urchin::hash {
namespace {

Eigen::Map<const Eigen::VectorXd> vector_of(std::span<const double> values) {
  return {values.data(), std::ssize(values)};
}

}  // namespace

Ranker::Ranker(const Index& index, const VectorSet& base, const SearchOptions& options)
    : index_(index), base_(base), rerank_(static_cast<std::size_t>(options.rerank)) {
  const Index for_queries = index.blank_for_queries();
  for (std::size_t plane = 0; plane < plane_count * index.words(); ++plane) {
    const Planes& planes = for_queries.planes_of(plane / plane_count);
    const auto normal = vector_of(planes.normal(plane % plane_count));
    const double length = normal.norm() > 0 ? normal.norm() : std::numeric_limits<double>::infinity();
    for (const double value : normal) normals_.push_back(value / length);
    thresholds_.push_back(planes.thresholds.at(plane % plane_count) / length);
  }
  if (index.metric != Metric::inner_product || rerank_ == 0) return;
  longest_.resize(std::min(options.shortlisted(), base.size()));
  const auto place = [&index](std::uint32_t row) { return std::pair(-index.lengths[row], row); };
  std::ranges::partial_sort_copy(std::views::iota(0U, static_cast<std::uint32_t>(base.size())), longest_, {},
                                 place, place);
  std::ranges::sort(longest_);
}

// A plane that the query all but touches says little, so each one that a code crosses weighs as its margin.
// The share of all the margins that is crossed then tells the angle between the two.
void Ranker::estimate(std::span<const double> query, std::span<const Code> code,
                      std::span<Match> candidates) const {
  Eigen::VectorXd from = vector_of(query);
  if (index_.metric == Metric::cosine) from.stableNormalize();
  const Eigen::Map<const Eigen::MatrixXd> normals(normals_.data(), from.size(), std::ssize(thresholds_));
  const Eigen::VectorXd margins = (normals.transpose() * from - vector_of(thresholds_)).cwiseAbs();
  for (std::size_t word = 0; word < code.size(); ++word) {
    std::array<double, plane_count> weights{};
    std::copy_n(margins.data() + word * plane_count, plane_count, weights.begin());
    const WeightedHamming crossed(code[word], weights);
    const RawVector<Code>& codes = index_.codes_of(word);
    for (Match& candidate : candidates) candidate.distance += crossed(codes[candidate.hit.row]);
  }
  if (index_.lengths.empty()) return;
  const double all = std::max(margins.sum(), std::numeric_limits<double>::min());
  const double own_length = (from - vector_of(index_.centre)).norm();
  for (Match& candidate : candidates) {
    const double cosine = 1 - 2 * candidate.distance / all;
    const double length = index_.lengths[candidate.hit.row];
    candidate.distance =
        length * (index_.metric == Metric::inner_product ? -cosine : length - 2 * own_length * cosine);
  }
}

/// Inner products are negated, so that the least is always the best.
void Ranker::measure(std::span<const double> query, std::span<Match> candidates) const {
  Eigen::VectorXd vector(query.size());
  const auto from = vector_of(query);
  const Eigen::VectorXd direction = from.stableNormalized();
  for (Match& candidate : candidates) {
    base_.read(candidate.hit.row, {vector.data(), query.size()});
    if (index_.metric == Metric::euclidean) candidate.distance = (vector - from).norm();
    if (index_.metric == Metric::inner_product) candidate.distance = -vector.dot(from);
    if (index_.metric != Metric::cosine) continue;
    vector.stableNormalize();
    candidate.distance = std::clamp(1 - vector.dot(direction), 0.0, 2.0);
  }
}

void Ranker::rank(std::span<const double> query, std::span<const Code> code, std::span<const Hit> shortlist,
                  std::span<Match> best) const {
  std::vector<Match> candidates;
  candidates.reserve(shortlist.size() + longest_.size());
  for (const Hit hit : shortlist) {
    if (!std::ranges::binary_search(longest_, hit.row)) candidates.push_back({hit, 0});
  }
  for (const std::uint32_t row : longest_) candidates.push_back({{0, row}, 0});
  const auto is_nearer = [](const Match& a, const Match& b) {
    return std::pair(a.distance, a.hit.row) < std::pair(b.distance, b.hit.row);
  };
  if (rerank_ > 0 && rerank_ < candidates.size()) {
    estimate(query, code, candidates);
    std::ranges::nth_element(candidates, candidates.begin() + static_cast<std::ptrdiff_t>(rerank_),
                             is_nearer);
    candidates.resize(rerank_);
  }
  measure(query, candidates);
  if (rerank_ > 0) {
    std::ranges::partial_sort_copy(candidates, best, is_nearer);
  } else {
    std::ranges::copy(std::span(candidates).first(best.size()), best.begin());
  }
  for (Match& match : best) {
    if (index_.metric == Metric::inner_product) match.distance = 0 - match.distance;
    match.hit.hamming = 0;
    for (std::size_t word = 0; word < code.size(); ++word)
      match.hit.hamming +=
          static_cast<std::uint32_t>(std::popcount(code[word] ^ index_.codes_of(word)[match.hit.row]));
  }
}

}  // namespace urchin::hash
