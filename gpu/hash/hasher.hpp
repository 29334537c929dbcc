#pragma once

#include <cstdint>

#include "core/hash/index.hpp"
#include "gpu/buffer.hpp"
#include "gpu/crew.hpp"

namespace urchin::hash {

/// Planes on a device. Every back end gives the codes that `projection` defines.
class Hasher {
 public:
  /// Bytes of this many dimensions go through a card's tensor cores.
  static constexpr std::size_t tuned_dimensions = 128;

  Hasher(gpu::Device& device, const Planes& planes);

  /// Of vectors that lie end to end on the same device, under 2^30 of them. T is uint8_t, float or double.
  template <class T>
  [[nodiscard]] gpu::Buffer<Code> codes_of(const gpu::Buffer<T>& values) const;

  /// The same from the host.
  void hash(const Vectors& vectors, std::span<Code> codes) const;

  /// What the kernels read.
  struct Arrays {
    std::size_t dimensions;
    gpu::Buffer<double> normals;
    gpu::Buffer<double> across;  ///< The same, dimension by dimension.
    gpu::Buffer<double> thresholds;
    gpu::Buffer<std::uint32_t>
        operands{};  ///< This and the next are for the tensor cores, if they can be used.
    gpu::Buffer<std::uint8_t> float_operands{};
  };

 private:
  Arrays arrays_;
};

/// Hashes in batches that fit the crew's memory, and the host's.
[[nodiscard]] Index fill_index(const gpu::Crew& crew, const VectorSet& base, Index blank,
                               const Progress& progress);

/// The same for codes of 64 bits and Euclidean distances.
[[nodiscard]] Index build_index(const gpu::Crew& crew, const VectorSet& base, Planes planes,
                                const Progress& progress);

}  // namespace urchin::hash
