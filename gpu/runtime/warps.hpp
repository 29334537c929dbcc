#pragma once

// What portable kernels do differently on a card, whose threads run in warps. Results never depend on it.

#include "gpu/runtime/portable.hpp"

namespace urchin::gpu {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// How many threads run in step, and should read side by side.
inline constexpr std::uint32_t threads_abreast = this_backend == Backend::cuda ? 32 : 1;
inline constexpr std::uint32_t whole_warp = 0xFFFFFFFF;

template <class Function>
struct OnFirstLanes {
  std::uint32_t count;
  std::uint32_t lanes;
  Function function;

  URCHIN_PORTABLE void operator()(std::uint32_t thread) const {
    const std::uint32_t lane = thread % threads_abreast;
    const std::uint32_t index = thread / threads_abreast * lanes + lane;
    if (lane < lanes && index < count) function(index);
  }
};

/// `for_each_in_batches` for long items that may be too few to fill a card. A warp is as slow as all its
/// items' branches together, so it then gets fewer of them.
template <class Function>
void for_each_spread_out(Device& device, std::size_t count, std::size_t steps, const Progress& progress,
                         Function function) {
  constexpr std::size_t warps_on_a_card = 8192;
  const std::size_t lanes = std::min<std::size_t>(count / warps_on_a_card + 1, threads_abreast);
  for_each_in_batches(
      device, (count + lanes - 1) / lanes * threads_abreast, steps, progress, Report::nothing,
      OnFirstLanes<Function>{static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(lanes), function});
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::gpu
