#pragma once

// The neighbour search for a CPU with AVX2. Four neighbouring points walk the tree together, a lane each, and
// keep their nearest keys sorted. A key is inserted in all lanes at once by minima and maxima, with no
// branch.

#include <bit>

#include "core/cloud/normals_options.hpp"
#include "gpu/cloud/search/tree_walk.hpp"
#include "gpu/runtime/lanes.hpp"

// NOLINTBEGIN(portability-simd-intrinsics): `PointSearcher` is the portable search
namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

class LaneSearcher {
 public:
  static constexpr std::uint32_t lanes = 4;

  /// For the slots from `first`. Lanes past the last point repeat it.
  URCHIN_AVX2 LaneSearcher(const SearchArrays& arrays, std::uint32_t first)
      : arrays_(arrays), first_(first), k_(arrays.layout.k) {
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const Point& point = arrays.points[std::min(first + lane, arrays.count - 1)];
      x_[lane] = point.position.x;
      y_[lane] = point.position.y;
      z_[lane] = point.position.z;
    }
    for (std::uint32_t rank = 0; rank < k_; ++rank) nearest_[rank] = _mm256_set1_pd(as_double(no_key));
  }

  [[nodiscard]] URCHIN_AVX2 bool wants(const Node& node) const { return improves(least_keys(node)); }

  [[nodiscard]] URCHIN_AVX2 Descent choose(const Node& left, const Node& right) const {
    const Keys left_keys = least_keys(left);
    const Keys right_keys = least_keys(right);
    return {improves(left_keys), improves(right_keys), right_keys[1] < left_keys[1]};
  }

  URCHIN_AVX2 void scan(std::uint32_t leaf) {
    const IndexRange slots = arrays_.points_in(leaf);
    Keys offers[leaf_size];  // NOLINT(modernize-avoid-c-arrays)
    std::uint32_t count = 0;
    for (std::uint32_t slot = slots.first; slot < slots.end; ++slot) {
      const Point& point = arrays_.points[slot];
      const Keys keys =
          keys_of(point.position.x - x_, point.position.y - y_, point.position.z - z_, point.row);
      offers[count] = keys;
      if (slot - first_ < lanes)
        offers[count][slot - first_] = as_double(no_key);  // it is not its own neighbour
      count += improves(keys) ? 1U : 0U;
    }
    // Two at a time, which halves the loads and stores.
    if (count % 2 == 1) offers[count++] = _mm256_set1_pd(as_double(no_key));
    for (std::uint32_t index = 0; index < count; index += 2) {
      const Keys one = offers[index];
      const Keys other = offers[index + 1];
      Keys before = _mm256_setzero_pd();   // the old key of the rank below
      Keys between = _mm256_setzero_pd();  // and that rank's key once `one` is in
      for (std::uint32_t rank = 0; rank < k_; ++rank) {
        const Keys old = nearest_[rank];
        const Keys with_one = _mm256_min_pd(old, _mm256_max_pd(before, one));
        nearest_[rank] = _mm256_min_pd(with_one, _mm256_max_pd(between, other));
        before = old;
        between = with_one;
      }
    }
  }

  URCHIN_AVX2 void record() const {
    for (std::uint32_t rank = 0; rank < k_; ++rank) {
      for (std::uint32_t lane = 0; lane < std::min(+lanes, arrays_.count - first_); ++lane)
        arrays_.record(first_ + lane, rank, std::bit_cast<Key>(nearest_[rank][lane]) - bias);
    }
  }

 private:
  /// AVX2 has minima of doubles and not of 64-bit integers, and positive doubles order as their bits do.
  using Keys [[gnu::vector_size(32)]] = double;
  /// So that no key is a subnormal number, which a program may have told the processor to take for zero.
  static constexpr Key bias = Key{1} << 52U;

  static constexpr double as_double(Key key) { return std::bit_cast<double>(key + bias); }

  URCHIN_AVX2 static Keys keys_of(__m128 x, __m128 y, __m128 z, std::uint32_t row) {
    const __m256i distances =
        _mm256_slli_epi64(_mm256_cvtepu32_epi64(_mm_castps_si128(x * x + y * y + z * z)), 32);
    return _mm256_castsi256_pd(distances + static_cast<long long>(bias + row));
  }

  /// As `least_key`.
  [[nodiscard]] URCHIN_AVX2 Keys least_keys(const Node& node) const {
    const auto step = [](__m128 from, float low, float high) {
      return _mm_max_ps(_mm_set1_ps(low), _mm_min_ps(from, _mm_set1_ps(high))) - from;
    };
    const auto& [low, high] = node.box;
    return keys_of(step(x_, low.x, high.x), step(y_, low.y, high.y), step(z_, low.z, high.z), node.first_row);
  }

  [[nodiscard]] URCHIN_AVX2 bool improves(Keys keys) const {
    return _mm256_movemask_pd(_mm256_cmp_pd(keys, nearest_[k_ - 1], _CMP_LT_OQ)) != 0;
  }

  const SearchArrays& arrays_;
  std::uint32_t first_;
  std::uint32_t k_;
  __m128 x_{};
  __m128 y_{};
  __m128 z_{};
  Keys nearest_[k_range.maximum];  // NOLINT(modernize-avoid-c-arrays): a template would drop the alignment
};

/// Only where `has_avx2()`. `first` is a multiple of the lanes.
[[gnu::flatten]] URCHIN_AVX2 inline void search_in_lanes(const SearchArrays& arrays, std::uint32_t first) {
  LaneSearcher searcher(arrays, first);
  walk_tree(arrays, first / leaf_size, searcher);
  searcher.record();
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
// NOLINTEND(portability-simd-intrinsics)
