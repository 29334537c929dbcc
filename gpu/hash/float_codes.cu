// Codes of floats on the integer tensor cores. Each stretch of 128 values, and each plane, is scaled to
// 16-bit whole numbers, whose products sum exactly. The rounding moves a sum by no more than a known slack,
// and the few that are within that of their threshold are summed again in doubles.

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/hash/cuda_planes.hpp"
#include "gpu/runtime/cuda_device.hpp"

namespace urchin::hash {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): these are registers.

constexpr unsigned float_warps = 4;
constexpr unsigned warp_vectors = 16;
constexpr unsigned lane_quads = vector_size / 16;  ///< Lane 4g + t holds values 16j + 4t to 16j + 4t + 3.
constexpr float largest_value = 32'766;
constexpr double largest_weight = 127 * 256;

/// The operands are two limbs for each stretch, and then this.
struct FloatBounds {
  float thresholds[plane_count];  ///< In the scale of each plane's weights.
  /// The slack for each unit of a stretch's rounding, and for each unit of the sum of the values' sizes.
  float slack_per_step;
  float slack_per_size;
};

/// A lane's part of a stretch of one vector, in whole numbers.
struct Stretch {
  unsigned low[lane_quads];  ///< Unsigned bytes.
  unsigned high[lane_quads];
  float step;  ///< What 1 stands for.
  float size;  ///< The sum of the sizes of the whole stretch's values.
};

__device__ __forceinline__ Stretch round_stretch(const float4 (&quads)[lane_quads]) {
  Stretch stretch{};
  float largest = 1e-25F;
#pragma unroll
  for (const float4& quad : quads) {
    largest = fmaxf(fmaxf(largest, fmaxf(fabsf(quad.x), fabsf(quad.y))), fmaxf(fabsf(quad.z), fabsf(quad.w)));
    stretch.size += fabsf(quad.x) + fabsf(quad.y) + fabsf(quad.z) + fabsf(quad.w);
  }
  for (int apart = 1; apart < 4; apart *= 2) {
    largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, apart));
    stretch.size += __shfl_xor_sync(~0U, stretch.size, apart);
  }
  if (largest > 1e25F) stretch.size = INFINITY;  // the sums might overflow, so all are in doubt
  const float scale = largest_value / largest;
  stretch.step = 1 / scale;
  // Adding this leaves the nearest whole number in a float's last bits.
  const auto whole = [scale](float value) { return __float_as_uint(fmaf(value, scale, 0x1.8p23F)); };
#pragma unroll
  for (unsigned index = 0; index < lane_quads; ++index) {
    const unsigned first = __byte_perm(whole(quads[index].x), whole(quads[index].y), 0x5140);
    const unsigned second = __byte_perm(whole(quads[index].z), whole(quads[index].w), 0x5140);
    stretch.low[index] = __byte_perm(first, second, 0x5410);
    stretch.high[index] = __byte_perm(first, second, 0x7632);
  }
  return stretch;
}

/// Of two vectors with two planes, as `multiply_add` lays them out.
__device__ __forceinline__ float4 multiply_stretches(const Stretch (&rows)[2], const uint4* chunks) {
  int4 low{};
  int4 middle{};
  int4 high{};
#pragma unroll
  for (std::size_t half = 0; half < 2; ++half) {
    const uint4 lesser = __ldg(chunks + half * warp_size);
    const uint4 greater = __ldg(chunks + limb_chunks + half * warp_size);
#pragma unroll
    for (std::size_t pair = 0; pair < 2; ++pair) {
      const std::size_t at = 4 * half + 2 * pair;
      const uint4 lows{rows[0].low[at], rows[1].low[at], rows[0].low[at + 1], rows[1].low[at + 1]};
      const uint4 highs{rows[0].high[at], rows[1].high[at], rows[0].high[at + 1], rows[1].high[at + 1]};
      const uint2 low_weights = pair == 0 ? uint2{lesser.x, lesser.y} : uint2{lesser.z, lesser.w};
      const uint2 high_weights = pair == 0 ? uint2{greater.x, greater.y} : uint2{greater.z, greater.w};
      gpu::multiply_add_unsigned(low, lows, low_weights);
      gpu::multiply_add_unsigned(middle, lows, high_weights);
      gpu::multiply_add(high, highs, high_weights);
      gpu::multiply_add(middle, highs, low_weights);
    }
  }
  // In 256ths, which fit a word.
  const auto joined = [](int first, int second, int third) {
    return 256 * static_cast<float>(256 * first + second + (third >> 8));
  };
  return {joined(high.x, middle.x, low.x), joined(high.y, middle.y, low.y), joined(high.z, middle.z, low.z),
          joined(high.w, middle.w, low.w)};
}

__global__ __launch_bounds__(float_warps* warp_size) void hash_floats(PlaneView planes, const uint4* limbs,
                                                                      const FloatBounds* bounds,
                                                                      const float* values, std::size_t count,
                                                                      Code* codes) {
  const unsigned lane = threadIdx.x % warp_size;
  const std::size_t first = (std::size_t{blockIdx.x} * float_warps + threadIdx.x / warp_size) * warp_vectors;
  if (first >= count) return;
  float sums[2][quarter_planes]{};
  float slacks[2]{};
  for (unsigned start = 0; start < planes.dimensions;
       start += vector_size, limbs += std::size_t{2} * limb_chunks) {
    float4 quads[2][lane_quads];
#pragma unroll
    for (std::size_t index = 0; index < std::size_t{2} * lane_quads; ++index) {
      const std::size_t row = std::min(first + index / lane_quads * 8 + lane / 4, count - 1);
      const std::size_t dimension = start + index % lane_quads * 16 + std::size_t{4} * (lane % 4);
      quads[index / lane_quads][index % lane_quads] =
          dimension < planes.dimensions
              ? __ldcs(reinterpret_cast<const float4*>(values + row * planes.dimensions + dimension))
              : float4{};
    }
    const Stretch rows[2]{round_stretch(quads[0]), round_stretch(quads[1])};
#pragma unroll
    for (std::size_t turn = 0; turn < plane_turns; ++turn) {
      const float4 products = multiply_stretches(rows, limbs + 2 * turn * warp_size + lane);
      sums[0][2 * turn] = fmaf(products.x, rows[0].step, sums[0][2 * turn]);
      sums[0][2 * turn + 1] = fmaf(products.y, rows[0].step, sums[0][2 * turn + 1]);
      sums[1][2 * turn] = fmaf(products.z, rows[1].step, sums[1][2 * turn]);
      sums[1][2 * turn + 1] = fmaf(products.w, rows[1].step, sums[1][2 * turn + 1]);
    }
#pragma unroll
    for (std::size_t set = 0; set < 2; ++set)
      slacks[set] += rows[set].step * bounds->slack_per_step + rows[set].size * bounds->slack_per_size;
  }
  unsigned bits[2]{};
  unsigned uncertain[2]{};
#pragma unroll
  for (unsigned index = 0; index < 2 * quarter_planes; ++index) {
    const float above =
        sums[index % 2][index / 2] - bounds->thresholds[lane % 4 * quarter_planes + index / 2];
    bits[index % 2] = 2 * bits[index % 2] + (above > 0 ? 1 : 0);
    uncertain[index % 2] = 2 * uncertain[index % 2] + (fabsf(above) > slacks[index % 2] ? 0 : 1);
  }
#pragma unroll
  for (std::size_t set = 0; set < 2; ++set) {
    const std::size_t row = first + 8 * set + lane / 4;
    if (row >= count) uncertain[set] = 0;
    if (__any_sync(~0U, uncertain[set] != 0 ? 1 : 0) != 0)
      bits[set] =
          with_exact_bits(planes, values + (first + 8 * set) * planes.dimensions, bits[set], uncertain[set]);
    if (row < count) store_quarter(codes, row, lane % 4, bits[set]);
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

constexpr std::size_t stretches_in(std::size_t dimensions) {
  return (dimensions + vector_size - 1) / vector_size;
}
constexpr std::size_t limb_bytes = limb_chunks * sizeof(uint4);

}  // namespace

std::vector<std::uint8_t> float_operands(const Planes& planes) {
  const std::size_t dimensions = planes.dimensions();
  if (dimensions % 4 != 0) return {};
  std::vector<std::uint8_t> bytes(2 * stretches_in(dimensions) * limb_bytes);
  FloatBounds bounds{};
  double heaviest_stretch = 0;
  for (std::size_t plane = 0; plane < plane_count; ++plane) {
    double largest = 0;
    for (const double value : planes.normal(plane)) largest = std::max(largest, std::abs(value));
    if (largest < 1e-100 || largest > 1e100) return {};  // products in doubles might leave their range
    double weight = 0;
    for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
      const double whole = std::round(planes.normal(plane)[dimension] / largest * largest_weight);
      weight = std::abs(whole) + (dimension % vector_size == 0 ? 0 : weight);
      heaviest_stretch = std::max(heaviest_stretch, weight);
      const std::uint32_t digits = gpu::signed_digits(static_cast<std::int32_t>(whole));
      const std::size_t place =
          dimension / vector_size * 2 * limb_bytes +
          operand_place(plane, dimension % 16 / 4, dimension % vector_size / 16 * 4 + dimension % 4);
      bytes[place] = static_cast<std::uint8_t>(digits);
      bytes[place + limb_bytes] = static_cast<std::uint8_t>(digits >> 8U);
    }
    bounds.thresholds[plane] =
        static_cast<float>(std::clamp(planes.thresholds.at(plane) / largest * largest_weight, -1e38, 1e38));
  }
  // Values and weights are each rounded by up to a half. A rounding in floats adds 2^-24 of the largest
  // weight, or 0.002, and there are under ten of those besides one for each stretch. Joining the limbs drops
  // under 256.
  bounds.slack_per_step = static_cast<float>(0.52 * heaviest_stretch + 512);
  bounds.slack_per_size = 0.52F + 0.0025F * static_cast<float>(stretches_in(dimensions));
  std::ranges::copy(std::bit_cast<std::array<std::uint8_t, sizeof bounds>>(bounds),
                    std::back_inserter(bytes));
  return bytes;
}

bool hash_floats_on_tensor_cores(const Hasher::Arrays& planes, const float* values, Buffer<Code>& codes) {
  if (planes.float_operands.empty() || reinterpret_cast<std::uintptr_t>(values) % sizeof(float4) != 0)
    return false;
  constexpr std::size_t vectors = std::size_t{float_warps} * warp_vectors;
  hash_floats<<<static_cast<unsigned>((codes.size() + vectors - 1) / vectors), float_warps * warp_size, 0,
                gpu::stream_of(*codes.device())>>>(
      PlaneView(planes), reinterpret_cast<const uint4*>(planes.float_operands.data()),
      reinterpret_cast<const FloatBounds*>(planes.float_operands.end()) - 1, values, codes.size(),
      codes.data());
  gpu::check(cudaGetLastError(), "hashing vectors");
  return true;
}

}  // namespace urchin::hash
