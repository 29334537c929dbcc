#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/hash/matches.hpp"
#include "gpu/hash/hasher.hpp"
#include "gpu/hash/scatter.hpp"

namespace urchin::hash {

using gpu::Backend;
using gpu::Buffer;
using gpu::Device;

// cpu_codes.cpp and cuda_codes.cu

template <class T>
void hash_on_cpu(const Hasher::Arrays& planes, const T* values, std::span<Code> codes);
template <class T>
void hash_on_cuda(const Hasher::Arrays& planes, const T* values, Buffer<Code>& codes);
[[nodiscard]] std::vector<std::uint32_t> tensor_operands(const Planes& planes);

// float_codes.cu

/// Empty for planes that it cannot take.
[[nodiscard]] std::vector<std::uint8_t> float_operands(const Planes& planes);
/// Returns false, having done nothing, without those or for `values` that are not aligned.
bool hash_floats_on_tensor_cores(const Hasher::Arrays& planes, const float* values, Buffer<Code>& codes);

/// A row of Hamming distances for each query, a byte each and eight to a word.
struct Distances {
  Buffer<std::uint64_t> words;
  std::uint32_t row_words;
  std::uint32_t none;  ///< Greater than all, and fills the end of a row.

  [[nodiscard]] std::size_t rows() const { return words.size() / row_words; }
};

/// Runs of 2^shift codes. The last may be short. Codes and queries lie word by word: all first words, and so
/// on.
struct Groups {
  const Code* codes;
  std::uint32_t code_count;
  std::uint32_t shift;
  std::uint32_t words;

  /// A distance is a byte, so codes of 256 bits that are all but opposite count as one less than this apart.
  [[nodiscard]] constexpr std::uint32_t none() const {
    return std::min(words * std::uint32_t{plane_count} + 1, 255U);
  }
  [[nodiscard]] constexpr std::uint32_t size() const { return 1U << shift; }
  [[nodiscard]] constexpr std::uint32_t count() const { return (code_count + size() - 1) >> shift; }
};

inline constexpr std::uint32_t least_group_shift = 5;

// cpu_minima.cpp and tensor_minima.cu: the least distance within each group.

void find_minima_on_cpu(const Groups& groups, const Buffer<Code>& queries, Distances& minima);
void find_minima_on_cuda(const Groups& groups, const Buffer<Code>& queries, Distances& minima);

// selection.cpp

/// The `count` least of each row, of which equals go to the earlier, in the order of their places. A hit's
/// `row` is its place.
template <Backend B>
Buffer<Hit> select_least(const Distances& distances, std::uint32_t count);

/// The `count` nearest codes within each query's `chosen` groups, by row. With none chosen, within all.
template <Backend B>
Buffer<Hit> select_members(const Groups& groups, const Buffer<Code>& queries, const Buffer<Hit>& chosen,
                           std::uint32_t count);

/// The most that either takes for one query, beyond its row of so many distances and its result.
[[nodiscard]] constexpr std::size_t selection_bytes(std::size_t distances, std::size_t words) {
  return words * (distances / 2 + 1024);
}

// dots.cpp

template <Backend B>
Buffer<std::uint8_t> code_distances(const Buffer<Code>& codes, Code code, Code mask);
template <Backend B>
std::optional<std::uint32_t> row_at(const Buffer<Dot>& dots, const Sight& sight, float x, float y,
                                    float radius);

}  // namespace urchin::hash
