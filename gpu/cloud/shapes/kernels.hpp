#pragma once

#include <array>
#include <cstdint>

#include "core/hash/crossings.hpp"
#include "gpu/cloud/editing/kernels.hpp"
#include "gpu/cloud/shape_similarity.hpp"

// The portable side of similarity.hpp.

namespace urchin::cloud {

/// What is looked for.
struct Pattern {
  alignas(16) std::array<std::uint8_t, descriptor_size> descriptor;
  /// From a code alone: no descriptor that has it is nearer than the root of this.
  hash::Crossings least_square;
  float reach;  ///< The distance at which similarity ends.
};

// spin_images.cpp

template <Backend B>
Buffer<std::uint8_t> spin_images(const Draft& draft, float radius, Search search, const Progress& progress);

// similarity.cpp

template <Backend B>
Buffer<std::uint8_t> strided_descriptors(const Buffer<std::uint8_t>& descriptors, std::size_t first,
                                         std::size_t stride);

template <Backend B>
Buffer<float> similarities_to(const Shapes& shapes, const Buffer<Pattern>& pattern);

/// The most similar of each run of slots, and last the `picked` one.
template <Backend B>
Buffer<Place> peaks_of(const Draft& draft, const Buffer<float>& similarities, std::uint32_t picked);

}  // namespace urchin::cloud
