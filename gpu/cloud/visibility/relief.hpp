#pragma once

#include <array>
#include <cstddef>

#include "gpu/cloud/visibility/discs.hpp"

// Which side of a disc is its front, by the shape around it alone? Clutter stands before flat surfaces,
// and bumps outnumber pits. A small network that was fitted on simulated scans reads such signs from a
// spin image: a histogram of the other discs by their distance, and their elevation above the disc's plane.

namespace urchin::cloud::visibility {

inline constexpr std::size_t relief_shells = 5;
inline constexpr std::size_t relief_kinds = 3;  ///< Flat and parallel, flat and tilted, or rough.
inline constexpr std::size_t relief_elevations = 7;
inline constexpr std::size_t relief_bins = relief_shells * relief_kinds * relief_elevations;
inline constexpr std::size_t relief_units = 24;

/// By shell, kind and elevation: the root of the share of its shell's discs that lie in a bin.
using ReliefImage = std::array<float, relief_bins>;

/// A rectified linear unit of the network's one hidden layer.
struct ReliefUnit {
  float output;
  float bias;
  ReliefImage weights;
};

/// Every so many discs are read.
inline constexpr std::size_t relief_stride = 3;

/// The images of discs 0, `relief_stride`, and so on; zero for those rougher than `most_roughness`.
template <Backend B>
Buffer<ReliefImage> relief_images(const Buffer<Disc>& discs, float most_roughness);

/// For the same discs: the logarithm of the odds that the normal is on the front. The network's value for
/// the image is taken less that for its mirror image, so turning a normal over only changes the sign.
template <Backend B>
Buffer<float> read_relief(const Buffer<Disc>& discs, float most_roughness,
                          std::span<const ReliefUnit> network);

}  // namespace urchin::cloud::visibility
