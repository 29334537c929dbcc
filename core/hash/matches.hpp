#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/hash/vector_set.hpp"
#include "core/io/output_file.hpp"

namespace urchin::hash {

/// A code that is near a query's. They order by distance, and then by row.
struct Hit {
  std::uint32_t hamming;
  std::uint32_t row;

  friend constexpr auto operator<=>(const Hit&, const Hit&) = default;
};

struct Match {
  Hit hit;
  double distance;  ///< By the index's metric.

  friend bool operator==(const Match&, const Match&) = default;
};

/// Each query's matches, the best first.
struct Matches {
  std::size_t k = 1;      ///< As asked for.
  std::size_t found = 1;  ///< For each query: k, or all of a smaller base.
  RawVector<Match> all{};

  [[nodiscard]] std::size_t queries() const { return all.size() / found; }
  [[nodiscard]] std::span<const Match> of(std::size_t query) const {
    return std::span(all).subspan(query * found, found);
  }
};

enum class MatchFormat : std::uint8_t { ivecs, csv };

/// By its extension; throws for any other.
[[nodiscard]] MatchFormat match_format_of(const std::filesystem::path& path);

/// Writes k for each query, with -1 for those that there are not, and leaves the file to be committed. The
/// queries are numbered from `first_query`.
void write_matches(OutputFile& file, const Matches& matches, const Progress& progress,
                   std::size_t first_query = 0);

}  // namespace urchin::hash
