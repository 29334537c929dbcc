// The product of a binary matrix and an integer one, by the method of the Four Russians: a template's column
// is cut into six bands of five rows, and the sums of all 32 subsets of each band are tabulated. A column of
// the line then costs six additions, for eight templates at once. Doubles hold these integers exactly.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include <tbb/parallel_for.h>

#include "gpu/print/kernels.hpp"

namespace urchin::print {
namespace {

constexpr std::uint32_t lanes = 8;
constexpr std::uint32_t half_lanes = lanes / 2;
constexpr std::uint32_t band_rows = 5;
constexpr std::uint32_t band_count = strip_rows / band_rows;
constexpr std::uint32_t subsets = 1U << band_rows;
constexpr std::uint32_t block_columns = 512;

/// Two halves, because compilers split a vector that is wider than the machine's through memory.
struct alignas(64) Sums {
  using Half = double __attribute__((vector_size(half_lanes * sizeof(double))));
  Half low;
  Half high;

  [[gnu::always_inline]] void operator+=(const Sums& other) {
    low += other.low;
    high += other.high;
  }
};

using BlockScores = std::array<std::array<float, lanes>, block_columns>;

[[gnu::always_inline]] inline void add_plane(const std::int32_t* weights, std::size_t width,
                                             const std::uint32_t* words, std::size_t count, Sums* sums) {
  std::array<std::array<Sums, subsets>, band_count> tables;
  for (std::size_t step = 0; step < width; ++step) {
    for (std::size_t band = 0; band < band_count; ++band) {
      Sums* const table = tables[band].data();
      table[0] = Sums{};
      for (std::size_t bit = 0; bit < band_rows; ++bit) {
        const std::int32_t* const row =
            weights + step * Tile::step_words + (band * band_rows + bit) * Tile::size;
        Sums weight;
        for (std::uint32_t lane = 0; lane < half_lanes; ++lane) {
          weight.low[lane] = row[lane];
          weight.high[lane] = row[half_lanes + lane];
        }
        for (std::size_t subset = 0; subset < 1U << bit; ++subset)
          table[subset + (1U << bit)] = {table[subset].low + weight.low, table[subset].high + weight.high};
      }
    }
    for (std::size_t column = 0; column < count; ++column) {
      const std::uint32_t word = words[column + step];
      if (word == 0) continue;
      Sums sum{sums[column].low, sums[column].high};
      for (std::uint32_t band = 0; band < band_count; ++band)
        sum += tables[band][(word >> (band * band_rows)) % subsets];
      sums[column] = {sum.low, sum.high};
    }
  }
}

/// The scores of one half of a tile, at `count` columns from `first`.
__attribute__((target_clones("avx2", "default"))) void score_block(const Bank::View& bank, std::size_t index,
                                                                   std::size_t half, const DeviceStrip& strip,
                                                                   std::size_t first, std::size_t count,
                                                                   BlockScores& scores) {
  const Tile& tile = bank.tiles[index];
  const TemplateScale* const scales = bank.scales + index * Tile::size + half * lanes;
  Sums blank;
  Sums unit;
  for (std::uint32_t lane = 0; lane < half_lanes; ++lane) {
    blank.low[lane] = static_cast<double>(scales[lane].blank);
    blank.high[lane] = static_cast<double>(scales[half_lanes + lane].blank);
    unit.low[lane] = scales[lane].unit;
    unit.high[lane] = scales[half_lanes + lane].unit;
  }
  std::array<Sums, block_columns> sums;
  for (std::size_t column = 0; column < count; ++column) sums[column] = {blank.low, blank.high};
  const std::size_t start = std::size_t{tile.first_step} * Tile::step_words + half * lanes;
  add_plane(bank.black_weights + start, tile.width, strip.black() + first, count, sums.data());
  if (strip.obscured() != nullptr)
    add_plane(bank.obscured_weights + start, tile.width, strip.obscured() + first, count, sums.data());
  using Four = float __attribute__((vector_size(half_lanes * sizeof(float))));
  for (std::size_t column = 0; column < count; ++column) {
    const std::array<Four, 2> rounded{__builtin_convertvector(sums[column].low * unit.low, Four),
                                      __builtin_convertvector(sums[column].high * unit.high, Four)};
    std::memcpy(scores[column].data(), rounded.data(), sizeof rounded);
  }
}

/// Calls `take(tile, first template, templates, first column, columns, scores)` for all that fit in the line.
/// One thread gets the eleven tiles that hold sixteen whole runs.
template <class Take>
void score_blocks(const Bank::View& bank, const DeviceStrip& strip, const Progress& progress,
                  const Take& take) {
  tbb::parallel_for(std::size_t{0}, std::size_t{bank.tile_count}, [&](std::size_t leader) {
    const Tile& tile = bank.tiles[leader];
    if (tile.first % (offset_count * Tile::size) != 0 || tile.width > strip.length()) return;
    const std::size_t places = strip.length() - tile.width + 1;
    const std::size_t templates = std::min(offset_count * Tile::size, tile.of_width - tile.first);
    BlockScores scores;
    for (std::size_t first = 0; first < places; first += block_columns) {
      progress.throw_if_cancelled();
      const std::size_t count = std::min<std::size_t>(block_columns, places - first);
      for (std::size_t own = 0; own < templates; own += lanes) {
        score_block(bank, leader + own / Tile::size, own / lanes % 2, strip, first, count, scores);
        take(tile, tile.first + own, std::min<std::size_t>(lanes, templates - own), first, count, scores);
      }
    }
  });
}

}  // namespace

void score_on_cpu(const Bank::View& bank, const DeviceStrip& strip, float* scores, const Progress& progress) {
  const std::size_t length = strip.length();
  for (const Tile& tile : std::span(bank.tiles, bank.tile_count)) {
    if (tile.first != 0) continue;
    const std::size_t masked = std::min<std::size_t>(tile.width - 1, length) * tile.of_width;
    std::fill_n(scores + length * (tile.narrower + tile.of_width) - masked, masked,
                -std::numeric_limits<float>::infinity());
  }
  score_blocks(bank, strip, progress,
               [&](const Tile& tile, std::size_t own, std::size_t templates, std::size_t first,
                   std::size_t count, const BlockScores& block) {
                 float* target = scores + length * tile.narrower + first * tile.of_width + own;
                 for (std::size_t column = 0; column < count; ++column, target += tile.of_width) {
                   templates == lanes ? std::memcpy(target, block[column].data(), sizeof block[column])
                                      : std::memcpy(target, block[column].data(), templates * sizeof(float));
                 }
               });
}

void score_on_cpu(const Bank::View& bank, const DeviceStrip& strip, std::span<RunKey> best,
                  const Progress& progress) {
  std::ranges::fill(best, RunKey{RunKey::masked});
  score_blocks(bank, strip, progress,
               [&](const Tile& tile, std::size_t own, std::size_t templates, std::size_t first,
                   std::size_t count, const BlockScores& block) {
                 for (std::size_t lane = 0; lane < templates; ++lane) {
                   const std::size_t number = tile.narrower + own + lane;
                   const auto place = static_cast<std::uint32_t>(number % offset_count);
                   RunKey* const row = &best[number / offset_count * strip.length() + first];
                   for (std::size_t column = 0; column < count; ++column)
                     row[column].bits =
                         std::min(row[column].bits, RunKey::of(block[column][lane], place).bits);
                 }
               });
}

}  // namespace urchin::print
