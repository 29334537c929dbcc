// Codes on a card. Vectors of 128 bytes go through the integer tensor cores, as floats do in float_codes.cu,
// and all else through doubles.
//
// Planes of whole bytes give exact sums. Any others are rounded to three bytes, which leaves a sum in doubt
// only if it is within a known slack of its threshold; those few are summed again in doubles.

#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/hash/cuda_planes.hpp"
#include "gpu/runtime/cuda_device.hpp"

namespace urchin::hash {
namespace {

// NOLINTBEGIN(modernize-avoid-c-arrays): these are registers, or shared memory.

constexpr unsigned tile_vectors = 2 * warp_size;

/// A block takes a tile of vectors, 32 dimensions at a time. A warp takes one quarter of their codes, and a
/// lane two vectors.
template <class T>
__global__ __launch_bounds__(4 * warp_size) void hash_in_doubles(PlaneView planes, const T* values,
                                                                 std::size_t count, Code* codes) {
  __shared__ double tile[tile_vectors][warp_size + 1];
  const unsigned lane = threadIdx.x;
  const std::size_t first_row = std::size_t{blockIdx.x} * tile_vectors;
  const unsigned first_plane = threadIdx.y * quarter_planes;
  double sums[2][quarter_planes]{};
  for (std::size_t start = 0; start < planes.dimensions; start += warp_size) {
    const unsigned width = min(warp_size, static_cast<unsigned>(planes.dimensions - start));
    __syncthreads();
#pragma unroll
    for (unsigned turn = 0; turn < tile_vectors / 4; ++turn) {
      const unsigned row = 4 * turn + threadIdx.y;
      tile[row][lane] =
          values[std::min(first_row + row, count - 1) * planes.dimensions + start + min(lane, width - 1)];
    }
    __syncthreads();
#pragma unroll 2
    for (unsigned step = 0; step < width; ++step) {
      const auto* const pairs =
          reinterpret_cast<const double2*>(planes.across + (start + step) * plane_count + first_plane);
#pragma unroll
      for (unsigned index = 0; index < quarter_planes; ++index) {
        const double2 pair = __ldg(pairs + index / 2);
        const double value = tile[lane + index % 2 * warp_size][step];
        sums[index % 2][index & ~1U] += value * pair.x;
        sums[index % 2][index | 1U] += value * pair.y;
      }
    }
  }
#pragma unroll
  for (std::size_t own = 0; own < 2; ++own) {
    unsigned bits = 0;
#pragma unroll
    for (unsigned plane = 0; plane < quarter_planes; ++plane)
      bits = 2 * bits + (sums[own][plane] > planes.thresholds[first_plane + plane] ? 1 : 0);
    if (const std::size_t row = first_row + own * warp_size + lane; row < count)
      store_quarter(codes, row, threadIdx.y, bits);
  }
}

// Lane 4g + t holds bytes 16t to 16t + 15 of each half of a vector.

constexpr unsigned fine_limbs = 3;
constexpr unsigned row_sets = 4;  ///< Of eight vectors, which a warp holds at once.
constexpr unsigned block_warps = 8;
constexpr unsigned block_rounds = 4;
constexpr unsigned block_vectors = block_rounds * block_warps * row_sets * 8;

/// Three limbs are summed in 256ths. Rounding the weights moves that by at most 128 × 255 / 2 / 256 < 64, and
/// dropping the fractions of the sum and the threshold by 1 each.
constexpr int error_bound = 68;

/// One limb's sums for two sets of rows, on top of `sum`.
__device__ __forceinline__ void add_limb(int4& sum, const uint4 (&upper)[2], const uint4 (&lower)[2],
                                         const uint4 (&plane)[2]) {
#pragma unroll
  for (unsigned half = 0; half < 2; ++half) {
    const uint4& a = upper[half];
    const uint4& b = lower[half];
    gpu::multiply_add_unsigned(sum, {a.x, b.x, a.y, b.y}, {plane[half].x, plane[half].y});
    gpu::multiply_add_unsigned(sum, {a.z, b.z, a.w, b.w}, {plane[half].z, plane[half].w});
  }
}

template <unsigned limbs>
__device__ __forceinline__ int4 sums_over_limbs(const uint4 (&upper)[2], const uint4 (&lower)[2],
                                                const uint4 (&plane)[limbs][2], int2 bias) {
  int4 sum{bias.x, bias.y, bias.x, bias.y};
  if constexpr (limbs == 1) {
    add_limb(sum, upper, lower, plane[0]);
    return sum;
  } else {
    int4 low{};
    int4 high{};
    add_limb(low, upper, lower, plane[0]);
    add_limb(sum, upper, lower, plane[1]);
    add_limb(high, upper, lower, plane[2]);
    return {sum.x + 256 * high.x + (low.x >> 8), sum.y + 256 * high.y + (low.y >> 8),
            sum.z + 256 * high.z + (low.z >> 8), sum.w + 256 * high.w + (low.w >> 8)};
  }
}

/// The signs of a lane's sums for one vector: of each sum, and of the sum less twice the slack.
struct Signs {
  unsigned surely_below = 0;
  unsigned maybe_below = 0;

  __device__ void take(int first, int second) {
    surely_below = __funnelshift_l(second, __funnelshift_l(first, surely_below, 1), 1);
    maybe_below = __funnelshift_l(second - 2 * error_bound,
                                  __funnelshift_l(first - 2 * error_bound, maybe_below, 1), 1);
  }
};

template <unsigned limbs>
__device__ __forceinline__ void multiply_rows(const uint4 (&rows)[row_sets][2], const uint4* operands,
                                              unsigned lane, Signs (&signs)[row_sets]) {
  const auto* const biases = reinterpret_cast<const int2*>(operands + std::size_t{limbs} * limb_chunks);
#pragma unroll 2
  for (unsigned turn = 0; turn < plane_turns; ++turn) {
    uint4 plane[limbs][2];
#pragma unroll
    for (unsigned index = 0; index < 2 * limbs; ++index)
      plane[index / 2][index % 2] =
          operands[index / 2 * limb_chunks + (2 * turn + index % 2) * warp_size + lane];
    const int2 bias = biases[lane % 4 * plane_turns + turn];
#pragma unroll
    for (unsigned set = 0; set < row_sets; set += 2) {
      const int4 sum = sums_over_limbs<limbs>(rows[set], rows[set + 1], plane, bias);
      signs[set].take(sum.x, sum.y);
      signs[set + 1].take(sum.z, sum.w);
    }
  }
}

template <unsigned limbs>
__global__ __launch_bounds__(block_warps* warp_size) void hash_bytes(PlaneView planes, const uint4* stored,
                                                                     const std::uint8_t* values,
                                                                     std::size_t count, Code* codes) {
  constexpr std::size_t chunks = std::size_t{limbs} * limb_chunks + plane_count / 4;
  __shared__ uint4 operands[chunks];
  for (unsigned index = threadIdx.x; index < chunks; index += blockDim.x) operands[index] = stored[index];
  __syncthreads();

  const unsigned lane = threadIdx.x % warp_size;
  for (std::size_t round = 0; round < block_rounds; ++round) {
    const std::size_t first = std::size_t{blockIdx.x} * block_vectors +
                              (round * block_warps + threadIdx.x / warp_size) * row_sets * 8;
    if (first >= count) return;
    uint4 rows[row_sets][2];
#pragma unroll
    for (std::size_t set = 0; set < row_sets; ++set) {
      const std::size_t row = std::min(first + 8 * set + lane / 4, count - 1);
      const uint4* const vector = reinterpret_cast<const uint4*>(values + row * vector_size) + lane % 4;
      rows[set][0] = __ldg(vector);
      rows[set][1] = __ldg(vector + 4);
    }
    Signs signs[row_sets];
    multiply_rows<limbs>(rows, operands, lane, signs);
#pragma unroll
    for (std::size_t set = 0; set < row_sets; ++set) {
      const std::size_t row = first + 8 * set + lane / 4;
      unsigned bits = ~signs[set].surely_below;
      const unsigned uncertain = row < count ? signs[set].surely_below ^ signs[set].maybe_below : 0;
      if (limbs > 1 && __any_sync(~0U, uncertain != 0 ? 1 : 0) != 0)
        bits = with_exact_bits(planes, values + (first + 8 * set) * vector_size, bits, uncertain);
      if (row < count) store_quarter(codes, row, lane % 4, bits);
    }
  }
}

// NOLINTEND(modernize-avoid-c-arrays)

constexpr std::size_t operand_words(unsigned limbs) {
  return std::size_t{4} * limbs * limb_chunks + plane_count;
}

}  // namespace

/// The limbs, least first; then for each plane, what makes its sum negative just when the vector is surely
/// not above it.
std::vector<std::uint32_t> tensor_operands(const Planes& planes) {
  const bool whole = std::ranges::all_of(
      planes.normals, [](double value) { return std::abs(value) <= 127 && value == std::floor(value); });
  const unsigned limbs = whole ? 1 : fine_limbs;
  std::vector<std::uint32_t> words(operand_words(limbs));
  auto* const bytes = reinterpret_cast<std::uint8_t*>(words.data());
  for (std::size_t plane = 0; plane < plane_count; ++plane) {
    double largest = std::numeric_limits<double>::denorm_min();
    for (const double value : planes.normal(plane)) largest = std::max(largest, std::abs(value));
    const auto scaled = [&](double value) { return whole ? value : value / largest * (127 * 65'536); };
    for (std::size_t dimension = 0; dimension < vector_size; ++dimension) {
      const std::uint32_t digits =
          gpu::signed_digits(static_cast<std::int32_t>(std::round(scaled(planes.normal(plane)[dimension]))));
      for (std::size_t limb = 0; limb < limbs; ++limb)
        bytes[limb * limb_chunks * sizeof(uint4) +
              operand_place(plane, dimension % 64 / 16, dimension / 64 * 16 + dimension % 16)] =
            static_cast<std::uint8_t>(digits >> (8 * limb));
    }
    // No sum reaches 2^30.
    const double threshold =
        std::floor(std::clamp(scaled(planes.thresholds.at(plane)) / (whole ? 1 : 256), -0x1p30, 0x1p30));
    words[words.size() - plane_count + plane] =
        static_cast<std::uint32_t>((whole ? -1 : error_bound) - static_cast<std::int32_t>(threshold));
  }
  return words;
}

template <class T>
void hash_on_cuda(const Hasher::Arrays& planes, const T* values, Buffer<Code>& codes) {
  if constexpr (std::is_same_v<T, float>) {
    if (hash_floats_on_tensor_cores(planes, values, codes)) return;
  }
  const PlaneView view(planes);
  auto* const stream = gpu::stream_of(*codes.device());
  const auto blocks_of = [&](std::size_t vectors) {
    return static_cast<unsigned>((codes.size() + vectors - 1) / vectors);
  };
  if (!std::is_same_v<T, std::uint8_t> || planes.operands.empty()) {
    hash_in_doubles<<<blocks_of(tile_vectors), dim3(warp_size, 4), 0, stream>>>(view, values, codes.size(),
                                                                                codes.data());
  } else {
    const auto kernel = planes.operands.size() == operand_words(1) ? hash_bytes<1> : hash_bytes<fine_limbs>;
    kernel<<<blocks_of(block_vectors), block_warps * warp_size, 0, stream>>>(
        view, reinterpret_cast<const uint4*>(planes.operands.data()),
        reinterpret_cast<const std::uint8_t*>(values), codes.size(), codes.data());
  }
  gpu::check(cudaGetLastError(), "hashing vectors");
}

template void hash_on_cuda(const Hasher::Arrays&, const std::uint8_t*, Buffer<Code>&);
template void hash_on_cuda(const Hasher::Arrays&, const float*, Buffer<Code>&);
template void hash_on_cuda(const Hasher::Arrays&, const double*, Buffer<Code>&);

}  // namespace urchin::hash
