#include "core/hash/ground_truth.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/text.hpp"

namespace urchin::hash {

GroundTruth::GroundTruth(const VectorSet& lists, const VectorSet& base, const VectorSet& queries,
                         std::size_t k)
    : k_(std::min(k, base.size())) {
  if (lists.size() != queries.size()) {
    throw FileError(lists.path(),
                    std::format("it has {} of neighbours, and {} has {}", counted(lists.size(), "list"),
                                printable(queries.path().string()), counted(queries.size(), "vector")));
  }
  if (lists.dimensions() < k_) {
    throw FileError(lists.path(), std::format("it lists {} for each query, too few for the recall of {}",
                                              counted(lists.dimensions(), "neighbour"), grouped(k_)));
  }
  std::vector<double> list(lists.dimensions());
  rows_.reserve(lists.size() * k_);
  for (std::size_t query = 0; query < lists.size(); ++query) {
    lists.read(query, list);
    std::ranges::sort(std::span(list).first(k_));
    for (const double row : std::span(list).first(k_)) {
      if (row < 0 || row >= static_cast<double>(base.size()) || row != std::floor(row)) {
        throw FileError(lists.path(),
                        std::format("it is the truth of another base: list {} names vector {}, and {} has {}",
                                    query, row, printable(base.path().string()), grouped(base.size())));
      }
      rows_.push_back(static_cast<std::uint32_t>(row));
    }
  }
}

double GroundTruth::recall(const Matches& matches) const {
  std::size_t recalled = 0;
  for (std::size_t query = 0; query < matches.queries(); ++query) {
    for (const Match& match : matches.of(query))
      recalled += std::ranges::binary_search(std::span(rows_).subspan(query * k_, k_), match.hit.row) ? 1 : 0;
  }
  return static_cast<double>(recalled) / static_cast<double>(rows_.size());
}

}  // namespace urchin::hash
