#pragma once

#include <array>
#include <cstdint>

#include "gpu/cloud/stages/stages.hpp"
#include "gpu/runtime/warps.hpp"

namespace urchin::cloud {
inline namespace URCHIN_BACKEND_NAMESPACE {

using PieceSums = std::array<std::int64_t, 4>;

/// A run of one piece adds once, or all threads would queue at the largest piece.
template <class Term>
struct AddToPieces {
  static constexpr std::uint32_t slots_each = 32;
  static constexpr std::uint32_t stretch =
      slots_each * gpu::threads_abreast;  ///< Of threads that run in step.

  const std::uint32_t* piece_of;
  std::uint32_t count;
  Term term;
  PieceSums* sums;

  URCHIN_PORTABLE void add(std::uint32_t piece, const PieceSums& run) const {
    for (std::size_t index = 0; index < run.size(); ++index) {
      if (run[index] != 0) gpu::add_to(sums[piece][index], run[index]);
    }
  }

  URCHIN_PORTABLE void operator()(std::uint32_t thread) const {
    const std::uint32_t first = thread / gpu::threads_abreast * stretch;
    const std::uint32_t end = std::min(first + stretch, count);
    std::uint32_t piece = no_component;
    PieceSums run{};
    for (std::uint32_t slot = first + thread % gpu::threads_abreast; slot < end;
         slot += gpu::threads_abreast) {
      if (piece_of[slot] == no_component) continue;
      if (piece_of[slot] != piece) {
        add(piece, run);
        piece = piece_of[slot];
        run = {};
      }
      const PieceSums next = term(slot);
      for (std::size_t index = 0; index < run.size(); ++index) run[index] += next[index];
    }
#ifdef __CUDA_ARCH__
    if (__activemask() == gpu::whole_warp && __match_any_sync(gpu::whole_warp, piece) == gpu::whole_warp) {
      for (std::int64_t& sum : run) {
        for (int step = 1; step < warpSize; step *= 2) sum += __shfl_xor_sync(gpu::whole_warp, sum, step);
      }
      if (threadIdx.x % gpu::threads_abreast != 0) return;
    }
#endif
    add(piece, run);
  }
};

template <class Term>
Buffer<PieceSums> sum_by_piece(Device& device, const Grouping& pieces, Term term) {
  Buffer<PieceSums> sums = gpu::filled(device, pieces.component_count, PieceSums{});
  const auto count = static_cast<std::uint32_t>(pieces.components.size());
  constexpr std::size_t stretch = AddToPieces<Term>::stretch;
  gpu::for_each_index(device, (count + stretch - 1) / stretch * gpu::threads_abreast,
                      AddToPieces<Term>{pieces.components.data(), count, term, sums.data()});
  return sums;
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::cloud
