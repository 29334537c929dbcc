#pragma once

#include <cstdint>
#include <span>

#include "gpu/cloud/visibility/views.hpp"

// What each view sees. Discs are drawn into a cube map around it, as in shadow mapping.

namespace urchin::cloud::visibility {

/// What a cosine of 1 is stored as.
inline constexpr float full_cosine = 127;

/// For each view in turn, by disc: the cosine between the disc's normal and the way to the view, or zero
/// if it is hidden. `room` is the device memory to work in, in bytes; it does not change the result.
template <Backend B>
RawVector<std::int8_t> sight_discs(const Buffer<Disc>& discs, std::span<const View> views, std::size_t room,
                                   const Progress& progress);

/// By slot, from -1 to 1: how plainly the views that see a point are on its normal's side.
template <Backend B>
Buffer<float> light_points(const Surface& surface, const Buffer<Disc>& discs, std::span<const View> views,
                           std::size_t room, const Progress& progress);

}  // namespace urchin::cloud::visibility
