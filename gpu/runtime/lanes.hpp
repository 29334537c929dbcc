#pragma once

// Eight floats at a time, for the CPU's own forms of some kernels. Each lane rounds as the portable kernel
// does. Every function that has lanes is URCHIN_AVX2, and runs only where `has_avx2()`.

#include <cstdint>
#include <cstring>

#include <immintrin.h>

#include "core/geometry.hpp"

#define URCHIN_AVX2 [[gnu::target("avx2")]]

// NOLINTBEGIN(portability-simd-intrinsics)
namespace urchin::gpu::lanes {

[[nodiscard]] inline bool has_avx2() { return __builtin_cpu_supports("avx2"); }

inline constexpr std::uint32_t count = 8;

using Floats [[gnu::vector_size(32)]] = float;
/// Also the result of a comparison: all ones or all zeros.
using Integers [[gnu::vector_size(32)]] = std::int32_t;

URCHIN_AVX2 inline Floats all(float value) { return _mm256_set1_ps(value); }
URCHIN_AVX2 inline bool any(Integers mask) {
  return _mm256_movemask_ps(__builtin_bit_cast(Floats, mask)) != 0;
}
URCHIN_AVX2 inline Floats root(Floats a) { return _mm256_sqrt_ps(a); }
// As std::min and std::max, which give their first argument unless the second is beyond it.
URCHIN_AVX2 inline Floats lesser(Floats a, Floats b) { return _mm256_min_ps(b, a); }
URCHIN_AVX2 inline Floats greater(Floats a, Floats b) { return _mm256_max_ps(b, a); }
URCHIN_AVX2 inline Floats within(Floats a, float low, float high) {
  return greater(all(low), lesser(a, all(high)));
}

/// Two floats of each lane, side by side.
struct Pairs {
  Floats low;  ///< Those of the lanes 0, 1, 4 and 5.
  Floats high;

  /// To those two floats.
  void add_to(float* sums, std::uint32_t lane) const {
    using Pair [[gnu::vector_size(8)]] = float;
    Pair own;
    Pair sum;
    std::memcpy(
        &own,
        reinterpret_cast<const char*>(lane % 4 < 2 ? &low : &high) + sizeof own * (lane / 4 * 2 + lane % 2),
        sizeof own);
    std::memcpy(&sum, sums, sizeof sum);
    sum += own;
    std::memcpy(sums, &sum, sizeof sum);
  }
};

URCHIN_AVX2 inline Pairs paired(Floats first, Floats second) {
  return {_mm256_unpacklo_ps(first, second), _mm256_unpackhi_ps(first, second)};
}

/// A Vec3 in each lane.
struct Vectors {
  Floats x;
  Floats y;
  Floats z;

  URCHIN_AVX2 void set(std::uint32_t lane, Vec3 a) {
    x[lane] = a.x;
    y[lane] = a.y;
    z[lane] = a.z;
  }
  [[nodiscard]] URCHIN_AVX2 Vec3 at(std::uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

URCHIN_AVX2 inline Vectors all(Vec3 a) { return {all(a.x), all(a.y), all(a.z)}; }
URCHIN_AVX2 inline Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
URCHIN_AVX2 inline Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
URCHIN_AVX2 inline Vectors operator*(const Vectors& a, Floats factor) {
  return {a.x * factor, a.y * factor, a.z * factor};
}
URCHIN_AVX2 inline Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
URCHIN_AVX2 inline Vectors either(Integers mask, const Vectors& a, const Vectors& b) {
  return {mask ? a.x : b.x, mask ? a.y : b.y, mask ? a.z : b.z};
}

/// The Vec3 that starts each of those `items`, which are at least four floats long.
template <class Item>
URCHIN_AVX2 Vectors gathered(const Item* items, const std::uint32_t* indices) {
  static_assert(sizeof(Item) >= sizeof(__m128));
  Floats pairs[4];  // NOLINT(modernize-avoid-c-arrays): a template would drop the alignment
  for (std::uint32_t lane = 0; lane < 4; ++lane) {
    pairs[lane] = _mm256_loadu2_m128(reinterpret_cast<const float*>(items + indices[lane + 4]),
                                     reinterpret_cast<const float*>(items + indices[lane]));
  }
  const Floats low_xy = _mm256_unpacklo_ps(pairs[0], pairs[1]);
  const Floats high_xy = _mm256_unpacklo_ps(pairs[2], pairs[3]);
  return {_mm256_shuffle_ps(low_xy, high_xy, 0x44), _mm256_shuffle_ps(low_xy, high_xy, 0xEE),
          _mm256_shuffle_ps(_mm256_unpackhi_ps(pairs[0], pairs[1]), _mm256_unpackhi_ps(pairs[2], pairs[3]),
                            0x44)};
}

}  // namespace urchin::gpu::lanes
// NOLINTEND(portability-simd-intrinsics)
