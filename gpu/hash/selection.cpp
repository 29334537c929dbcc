// The least of many small numbers, by counting: each stretch of a row counts its distances, and from the
// counts before it knows which of its own to keep, and where they go.

#include <array>

#include <cuda/std/bit>

#include "gpu/hash/kernels.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::hash {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr uint32_t chunk_words = 128;

struct Chunks {
  const uint64_t* words;
  uint32_t row_words;
  uint32_t in_row;
  uint32_t bins;

  /// Calls `visit(distance, place)` for those of a stretch that are up to `limit`.
  template <class Visit>
  URCHIN_PORTABLE void walk(uint32_t chunk, uint32_t limit, const Visit& visit) const {
    constexpr uint64_t ones = 0x0101010101010101;
    const uint64_t* const row = words + std::size_t{chunk / in_row} * row_words;
    const uint32_t first = chunk % in_row * chunk_words;
    for (uint32_t index = first; index < std::min(first + chunk_words, row_words); ++index) {
      const uint64_t word = row[index];
      // A byte's top bit says that it is not over the limit: by the top bits if they differ, and else by the
      // rest.
      constexpr uint64_t tops = 128 * ones;
      const uint64_t limits = limit * ones;
      const uint64_t by_rest = (limits | tops) - (word & ~tops);
      for (uint64_t under = ((limits & ~word) | (~(limits ^ word) & by_rest)) & tops; under != 0;
           under &= under - 1) {
        const auto byte = static_cast<uint32_t>(cuda::std::countr_zero(under)) / 8;
        visit(static_cast<uint32_t>(word >> (8 * byte)) % 256, 8 * index + byte);
      }
    }
  }
};

/// The greatest distance that is kept, and how many of that distance are.
struct Cutoff {
  uint32_t distance;
  uint32_t ties;
};

URCHIN_PORTABLE Cutoff cutoff_for(const uint32_t* counts, uint32_t bins, uint32_t wanted) {
  Cutoff cutoff{0, wanted};
  for (; cutoff.distance + 1 < bins && counts[cutoff.distance] < cutoff.ties; ++cutoff.distance)
    cutoff.ties -= counts[cutoff.distance];
  return cutoff;
}

struct CountChunk {
  Chunks chunks;
  uint32_t* counts;

  URCHIN_PORTABLE void operator()(uint32_t chunk) const {
    const uint32_t bins = chunks.bins;
    std::array<std::uint16_t, 256> own;
    for (uint32_t bin = 0; bin < bins; ++bin) own[bin] = 0;
    chunks.walk(chunk, bins - 1, [&](uint32_t distance, uint32_t /*place*/) { ++own[distance]; });
    for (uint32_t bin = 0; bin < bins; ++bin) counts[std::size_t{chunk} * bins + bin] = own[bin];
  }
};

/// Turns one bin of a row's stretches into the counts before each, and returns their total.
struct AccumulateBin {
  uint32_t* counts;
  uint32_t in_row;
  uint32_t bins;

  URCHIN_PORTABLE uint32_t operator()(uint32_t index) const {
    uint32_t* count = counts + std::size_t{index / bins} * in_row * bins + index % bins;
    uint32_t total = 0;
    for (uint32_t chunk = 0; chunk < in_row; ++chunk, count += bins) {
      const uint32_t own = *count;
      *count = total;
      total += own;
    }
    return total;
  }
};

struct KeepFromChunk {
  Chunks chunks;
  const uint32_t* counts_before;
  const uint32_t* totals;
  uint32_t wanted;
  Hit* hits;

  URCHIN_PORTABLE void operator()(uint32_t chunk) const {
    const std::size_t row = chunk / chunks.in_row;
    const uint32_t bins = chunks.bins;
    const Cutoff cutoff = cutoff_for(totals + row * bins, bins, wanted);
    const uint32_t* const before = counts_before + std::size_t{chunk} * bins;
    uint32_t ties = std::min(before[cutoff.distance], cutoff.ties);
    Hit* next = hits + row * wanted + ties;
    for (uint32_t bin = 0; bin < cutoff.distance; ++bin) next += before[bin];
    chunks.walk(chunk, cutoff.distance, [&](uint32_t distance, uint32_t place) {
      if (distance < cutoff.distance || ties++ < cutoff.ties) *next++ = {distance, place};
    });
  }
};

/// Each query's chosen groups, end to end.
struct Members {
  Groups groups;
  const Code* queries;
  std::size_t query_count;
  const Hit* chosen;  ///< Null for all groups.
  uint32_t chosen_each;

  [[nodiscard]] constexpr uint32_t row_words() const { return chosen_each * (groups.size() / 8); }

  [[nodiscard]] constexpr uint32_t row_at(std::size_t query, uint32_t place) const {
    if (chosen == nullptr) return place;
    return (chosen[query * chosen_each + (place >> groups.shift)].row << groups.shift) +
           (place & (groups.size() - 1));
  }

  [[nodiscard]] URCHIN_PORTABLE uint32_t distance_between(std::size_t query, std::size_t row) const {
    int bits = 0;
    for (std::size_t word = 0; word < groups.words; ++word)
      bits += cuda::std::popcount(groups.codes[word * groups.code_count + row] ^
                                  queries[word * query_count + query]);
    return std::min(static_cast<uint32_t>(bits), groups.none() - 1);
  }

  /// A word of distances.
  URCHIN_PORTABLE uint64_t operator()(uint32_t index) const {
    const uint32_t query = index / row_words();
    const uint32_t first = row_at(query, 8 * (index % row_words()));
    uint64_t word = 0;
    for (uint32_t byte = 0; byte < 8; ++byte) {
      const uint64_t distance =
          first + byte < groups.code_count ? distance_between(query, first + byte) : groups.none();
      word |= distance << (8 * byte);
    }
    return word;
  }
};

}  // namespace

template <>
Buffer<Hit> select_least<gpu::this_backend>(const Distances& distances, uint32_t count) {
  Device& device = *distances.words.device();
  const uint32_t bins = distances.none + 1;
  const Chunks chunks{distances.words.data(), distances.row_words,
                      (distances.row_words + chunk_words - 1) / chunk_words, bins};
  const std::size_t all = distances.rows() * chunks.in_row;
  Buffer<uint32_t> counts(device, all * bins);
  gpu::for_each_index(device, all, CountChunk{chunks, counts.data()});
  const auto totals = gpu::tabulate<uint32_t>(device, distances.rows() * bins,
                                              AccumulateBin{counts.data(), chunks.in_row, bins});
  Buffer<Hit> hits(device, distances.rows() * count);
  gpu::for_each_index(device, all, KeepFromChunk{chunks, counts.data(), totals.data(), count, hits.data()});
  return hits;
}

template <>
Buffer<Hit> select_members<gpu::this_backend>(const Groups& groups, const Buffer<Code>& queries,
                                              const Buffer<Hit>& chosen, uint32_t count) {
  Device& device = *queries.device();
  const std::size_t query_count = queries.size() / groups.words;
  const Members members{groups, queries.data(), query_count, chosen.empty() ? nullptr : chosen.data(),
                        chosen.empty() ? groups.count() : static_cast<uint32_t>(chosen.size() / query_count)};
  const Distances distances{gpu::tabulate<uint64_t>(device, query_count * members.row_words(), members),
                            members.row_words(), groups.none()};
  Buffer<Hit> buffer = select_least<gpu::this_backend>(distances, count);
  Hit* hits = buffer.data();
  gpu::for_each_index(device, buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    hits[index].row = members.row_at(index / count, hits[index].row);
  });
  return buffer;
}

}  // namespace urchin::hash
