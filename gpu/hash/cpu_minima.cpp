#include <algorithm>
#include <array>
#include <bit>

#include <tbb/blocked_range2d.h>
#include <tbb/parallel_for.h>

#include "gpu/hash/kernels.hpp"

namespace urchin::hash {
namespace {

using Query = std::array<Code, most_words>;

/// The minima of one query's groups from `first` to `end`.
template <std::size_t words>
[[gnu::always_inline]] inline void scan_words(const Groups& groups, Query query, std::size_t first,
                                              std::size_t end, std::uint8_t* row) {
  for (std::size_t group = first; group < end; ++group) {
    const std::size_t stop = std::min<std::size_t>((group + 1) << groups.shift, groups.code_count);
    std::uint64_t least = groups.none() - (group < groups.count() ? 1 : 0);
#pragma GCC unroll 4
    for (std::size_t index = group << groups.shift; index < stop; ++index) {
      std::uint64_t bits = 0;
      for (std::size_t word = 0; word < words; ++word)
        bits += static_cast<std::uint64_t>(
            std::popcount(groups.codes[word * groups.code_count + index] ^ query[word]));
      least = std::min(least, bits);
    }
    row[group] = static_cast<std::uint8_t>(least);
  }
}

[[gnu::always_inline]] inline void scan_groups(const Groups& groups, const Query& query, std::size_t first,
                                               std::size_t end, std::uint8_t* row) {
  if (groups.words == 1) scan_words<1>(groups, query, first, end, row);
  if (groups.words == 2) scan_words<2>(groups, query, first, end, row);
  if (groups.words == 4) scan_words<4>(groups, query, first, end, row);
}

__attribute__((target_clones("popcnt", "default"))) void scan_singly(const Groups& groups, const Query& query,
                                                                     std::size_t first, std::size_t end,
                                                                     std::uint8_t* row) {
  scan_groups(groups, query, first, end, row);
}

[[gnu::target("popcnt,avx512f,avx512vl,avx512vpopcntdq")]] void scan_by_eight(
    const Groups& groups, const Query& query, std::size_t first, std::size_t end, std::uint8_t* row) {
  scan_groups(groups, query, first, end, row);
}

}  // namespace

void find_minima_on_cpu(const Groups& groups, const Buffer<Code>& queries, Distances& minima) {
  constexpr std::size_t cached_codes = 2048;
  const bool wide = __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl");
  const auto scan = wide ? scan_by_eight : scan_singly;
  const std::size_t length = std::size_t{8} * minima.row_words;
  const std::size_t cached_groups = std::max<std::size_t>(cached_codes / groups.words >> groups.shift, 1);
  auto* const rows = reinterpret_cast<std::uint8_t*>(minima.words.data());
  using Range = tbb::blocked_range2d<std::size_t>;
  tbb::parallel_for(Range(0, minima.rows(), 64, 0, length, 256), [&](const Range& range) {
    for (std::size_t first = range.cols().begin(); first < range.cols().end(); first += cached_groups) {
      const std::size_t end = std::min(first + cached_groups, range.cols().end());
      for (std::size_t row = range.rows().begin(); row < range.rows().end(); ++row) {
        Query query{};
        for (std::size_t word = 0; word < groups.words; ++word)
          query[word] = queries.data()[word * minima.rows() + row];
        scan(groups, query, first, end, rows + row * length);
      }
    }
  });
}

}  // namespace urchin::hash
