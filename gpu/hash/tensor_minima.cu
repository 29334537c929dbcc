// Hamming distances on the integer tensor cores: between a query q and a code c, that is
// popcount(q) + Σ (1 − 2 q_i) c_i. A warp holds 64 queries, and takes eight groups, eight codes at a time.

#include <algorithm>

#include "gpu/hash/kernels.hpp"
#include "gpu/runtime/cuda_device.hpp"
#include "gpu/runtime/tensor_cores.hpp"

namespace urchin::hash {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): these are registers.

constexpr unsigned query_tiles = 4;
constexpr unsigned warp_queries = 16 * query_tiles;
constexpr unsigned scanning_warps = 4;
constexpr unsigned steps_at_once = (1U << least_group_shift) / 8;

template <std::size_t words>
using QueryOperands = uint4[query_tiles][2 * words];
using Least = int2[query_tiles];  ///< For the lane's two rows of each tile.

__device__ uint4 signs_of(std::uint32_t upper, std::uint32_t lower, unsigned t) {
  const uint2 a = gpu::spread_bits(upper, t);
  const uint2 b = gpu::spread_bits(lower, t);
  const auto sign = [](std::uint32_t bits) { return bits * 0xFEU + 0x01010101U; };
  return {sign(a.x), sign(b.x), sign(a.y), sign(b.y)};
}

/// Past the end, the last code stands in, which changes no minimum.
template <std::size_t words>
__device__ __forceinline__ void scan_group(const Groups& groups, unsigned group,
                                           const QueryOperands<words>& queries, unsigned lane, Least& least) {
  const auto* const codes = reinterpret_cast<const uint2*>(groups.codes);
  for (unsigned first = group << groups.shift; first < (group + 1) << groups.shift;
       first += 8 * steps_at_once) {
    uint2 loaded[steps_at_once][words];
#pragma unroll
    for (unsigned step = 0; step < steps_at_once; ++step) {
      for (std::size_t word = 0; word < words; ++word)
        loaded[step][word] =
            __ldg(codes + word * groups.code_count + min(first + 8 * step + lane / 4, groups.code_count - 1));
    }
#pragma unroll
    for (const auto& code : loaded) {
#pragma unroll
      for (unsigned tile = 0; tile < query_tiles; ++tile) {
        int4 sum{};
#pragma unroll
        for (std::size_t word = 0; word < words; ++word) {
          gpu::multiply_add(sum, queries[tile][2 * word], gpu::spread_bits(code[word].x, lane % 4));
          gpu::multiply_add(sum, queries[tile][2 * word + 1], gpu::spread_bits(code[word].y, lane % 4));
        }
        least[tile] = {min(least[tile].x, min(sum.x, sum.y)), min(least[tile].y, min(sum.z, sum.w))};
      }
    }
  }
}

__device__ int least_of_four_lanes(int value) {
  value = min(value, __shfl_xor_sync(~0U, value, 1));
  return min(value, __shfl_xor_sync(~0U, value, 2));
}

/// Blocks that follow each other take the same codes, which so come from the cache.
template <std::size_t code_words>
__global__ __launch_bounds__(scanning_warps* gpu::warp_size) void find_minima(
    Groups groups, const Code* queries, unsigned query_count, unsigned row_words, std::uint64_t* words) {
  const unsigned lane = threadIdx.x % gpu::warp_size;
  const unsigned query_sets = (query_count + warp_queries - 1) / warp_queries;
  const unsigned word = blockIdx.x / query_sets * scanning_warps + threadIdx.x / gpu::warp_size;
  if (word >= row_words) return;
  const unsigned first_query = blockIdx.x % query_sets * warp_queries + lane / 4;
  const auto query_at = [&](unsigned query, std::size_t part) {
    return reinterpret_cast<const uint2*>(queries)[part * query_count + min(query, query_count - 1)];
  };
  // Lane 4g + t writes the two rows of tile t.
  const unsigned own = first_query + 16 * (lane % 4);
  const auto bits_in = [](uint2 query) { return __popc(query.x) + __popc(query.y); };
  int2 own_bits{};
  QueryOperands<code_words> operands;
#pragma unroll
  for (std::size_t part = 0; part < code_words; ++part) {
    own_bits = {own_bits.x + bits_in(query_at(own, part)), own_bits.y + bits_in(query_at(own + 8, part))};
#pragma unroll
    for (unsigned tile = 0; tile < query_tiles; ++tile) {
      const uint2 upper = query_at(first_query + 16 * tile, part);
      const uint2 lower = query_at(first_query + 16 * tile + 8, part);
      operands[tile][2 * part] = signs_of(upper.x, lower.x, lane % 4);
      operands[tile][2 * part + 1] = signs_of(upper.y, lower.y, lane % 4);
    }
  }

  const auto none = static_cast<int>(groups.none());
  std::uint64_t upper = 0;
  std::uint64_t lower = 0;
  for (unsigned byte = 0; byte < 8; ++byte) {
    int2 found{none, none};
    if (8 * word + byte < groups.count()) {
      Least least;
      for (int2& pair : least) pair = {code_words * plane_count, code_words * plane_count};
      scan_group<code_words>(groups, 8 * word + byte, operands, lane, least);
#pragma unroll
      for (unsigned tile = 0; tile < query_tiles; ++tile) {
        const int2 pair{own_bits.x + least_of_four_lanes(least[tile].x),
                        own_bits.y + least_of_four_lanes(least[tile].y)};
        if (tile == lane % 4) found = {min(pair.x, none - 1), min(pair.y, none - 1)};
      }
    }
    upper |= static_cast<std::uint64_t>(found.x) << (8 * byte);
    lower |= static_cast<std::uint64_t>(found.y) << (8 * byte);
  }
  if (own < query_count) words[std::size_t{own} * row_words + word] = upper;
  if (own + 8 < query_count) words[(std::size_t{own} + 8) * row_words + word] = lower;
}

// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace

void find_minima_on_cuda(const Groups& groups, const Buffer<Code>& queries, Distances& minima) {
  const auto count = static_cast<unsigned>(minima.rows());
  const unsigned blocks =
      (count + warp_queries - 1) / warp_queries * ((minima.row_words + scanning_warps - 1) / scanning_warps);
  const std::array kernels{find_minima<1>, find_minima<2>, find_minima<4>};
  kernels.at(groups.words /
             2)<<<blocks, scanning_warps * gpu::warp_size, 0, gpu::stream_of(*queries.device())>>>(
      groups, queries.data(), count, minima.row_words, minima.words.data());
  gpu::check(cudaGetLastError(), "comparing codes");
}

}  // namespace urchin::hash
