#pragma once

// What the kernels that make codes on a card share.

#include <cstdint>
#include <utility>

#include "gpu/hash/kernels.hpp"
#include "gpu/runtime/tensor_cores.hpp"

namespace urchin::hash {

using gpu::warp_size;

/// A thread makes a quarter of a code, the first quarter being the most significant.
inline constexpr unsigned quarter_planes = 16;

// On the tensor cores, lane 4g + t works on vector g. In turn j, column c of the product is plane
// 16 (c / 2) + 2j + c % 2, so that over eight turns the lane collects quarter t of the code, in order.

inline constexpr unsigned vector_size = Hasher::tuned_dimensions;
inline constexpr unsigned plane_turns = 8;
/// A limb has one byte of each plane's weights, in so many chunks of 16 bytes: by turn, half and lane.
inline constexpr unsigned limb_chunks = plane_turns * 2 * warp_size;

/// Where a limb keeps one plane's weight for the `byte`th of the 32 values that lanes `t` have of a vector.
constexpr std::size_t operand_place(std::size_t plane, std::size_t t, std::size_t byte) {
  const std::size_t turn = plane % quarter_planes / 2;
  const std::size_t lane = 4 * (plane / quarter_planes * 2 + plane % 2) + t;
  return ((2 * turn + byte / 16) * warp_size + lane) * sizeof(uint4) + byte % 16;
}

struct PlaneView {
  const double* normals;
  const double* across;
  const double* thresholds;
  unsigned dimensions;

  explicit PlaneView(const Hasher::Arrays& planes)
      : normals(planes.normals.data()),
        across(planes.across.data()),
        thresholds(planes.thresholds.data()),
        dimensions(static_cast<unsigned>(planes.dimensions)) {}
};

__device__ inline void store_quarter(Code* codes, std::size_t row, unsigned quarter, unsigned bits) {
  reinterpret_cast<std::uint16_t*>(codes + row)[3 - quarter] = static_cast<std::uint16_t>(bits);
}

/// Settles the doubtful bits of a warp's quarters of eight `vectors`, one after another. The whole warp
/// multiplies, since one lane would wait for each of its loads in turn, and the products are then added in
/// order.
template <class T>
__device__ __noinline__ unsigned with_exact_bits(PlaneView planes, const T* vectors, unsigned bits,
                                                 unsigned uncertain) {
  const unsigned lane = threadIdx.x % warp_size;
  for (unsigned waiting = __ballot_sync(~0U, uncertain != 0 ? 1 : 0); waiting != 0;
       waiting = __ballot_sync(~0U, uncertain != 0 ? 1 : 0)) {
    const int owner = __ffs(static_cast<int>(waiting)) - 1;
    const unsigned bit = __ffs(static_cast<int>(__shfl_sync(~0U, uncertain, owner))) - 1;
    const std::size_t plane = (owner % 4 + 1) * quarter_planes - 1 - bit;
    const T* const vector = vectors + std::size_t{planes.dimensions} * (owner / 4);
    const double* const normal = planes.normals + plane * planes.dimensions;
    const double threshold = planes.thresholds[plane];
    double sum = 0;
    for (unsigned start = 0; start < planes.dimensions; start += vector_size) {
      double products[vector_size / warp_size];  // NOLINT(modernize-avoid-c-arrays): registers
#pragma unroll
      for (unsigned part = 0; part < vector_size / warp_size; ++part) {
        const unsigned dimension = start + part * warp_size + lane;
        products[part] = dimension < planes.dimensions ? vector[dimension] * normal[dimension] : 0;
      }
#pragma unroll
      for (const double product : products) {
#pragma unroll 16
        for (unsigned from = 0; from < warp_size; ++from)
          sum += __shfl_sync(~0U, product, static_cast<int>(from));
      }
    }
    if (std::cmp_not_equal(lane, owner)) continue;
    bits = sum > threshold ? bits | 1U << bit : bits & ~(1U << bit);
    uncertain &= uncertain - 1;
  }
  return bits;
}

}  // namespace urchin::hash
