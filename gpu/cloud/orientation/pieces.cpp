#include "gpu/cloud/orientation/pieces.hpp"

#include <array>
#include <cmath>

#include "gpu/runtime/portable.hpp"

namespace urchin::cloud {
namespace {

using std::int64_t;
using std::uint32_t;

using PieceSums = std::array<int64_t, 4>;

/// A run of one piece within a leaf adds once, or all threads would queue at the largest piece.
template <class Term>
struct AddToPieces {
  const uint32_t* piece_of;
  uint32_t count;
  Term term;
  PieceSums* sums;

  URCHIN_PORTABLE void operator()(uint32_t leaf) const {
    const uint32_t end = std::min((leaf + 1) * leaf_size, count);
    PieceSums run{};
    for (uint32_t slot = leaf * leaf_size; slot < end; ++slot) {
      if (piece_of[slot] == no_component) continue;
      const PieceSums next = term(slot);
      for (std::size_t index = 0; index < run.size(); ++index) run[index] += next[index];
      if (slot + 1 < end && piece_of[slot + 1] == piece_of[slot]) continue;
      for (std::size_t index = 0; index < run.size(); ++index) {
        if (run[index] != 0) gpu::add_to(sums[piece_of[slot]][index], run[index]);
      }
      run = {};
    }
  }
};

template <class Term>
Buffer<PieceSums> sum_by_piece(Device& device, const Grouping& pieces, Term term) {
  Buffer<PieceSums> sums = gpu::filled(device, pieces.component_count, PieceSums{});
  const auto count = static_cast<uint32_t>(pieces.components.size());
  gpu::for_each_index(device, (count + leaf_size - 1) / leaf_size,
                      AddToPieces<Term>{pieces.components.data(), count, term, sums.data()});
  return sums;
}

}  // namespace

template <>
Buffer<float> openness<gpu::this_backend>(const Surface& surface, const Grouping& pieces,
                                          const Signs& signs) {
  const SurfaceView view = surface.view();
  const std::int8_t* sign = signs.data();
  const float typical = std::max(surface.sampling.spacing * surface.sampling.spacing, 0x1p-120F);
  const auto sum_buffer = sum_by_piece(surface.device(), pieces, [=] URCHIN_PORTABLE(uint32_t slot) {
    const float weight = std::min(view.sheets[slot].area / typical, 100.0F) * 0x1p20F;
    const Vec3 normal = view.planes[slot].normal * (weight * static_cast<float>(sign[slot]));
    return PieceSums{static_cast<int64_t>(normal.x), static_cast<int64_t>(normal.y),
                     static_cast<int64_t>(normal.z), static_cast<int64_t>(weight)};
  });
  const PieceSums* sums = sum_buffer.data();
  const uint32_t* piece_of = pieces.components.data();
  return gpu::tabulate<float>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    if (piece_of[slot] == no_component || sums[piece_of[slot]][3] == 0) return 1.0F;
    const PieceSums& sum = sums[piece_of[slot]];
    const Vec3 normal{static_cast<float>(sum[0]), static_cast<float>(sum[1]), static_cast<float>(sum[2])};
    return std::sqrt(dot(normal, normal)) / static_cast<float>(sum[3]);
  });
}

template <>
Buffer<bool> mostly<gpu::this_backend>(const Surface& surface, const Grouping& pieces,
                                       const Buffer<bool>& marked) {
  const Sheet* sheets = surface.sheets.data();
  const bool* is_marked = marked.data();
  const auto sum_buffer = sum_by_piece(surface.device(), pieces, [=] URCHIN_PORTABLE(uint32_t slot) {
    const bool counts = is_marked[slot] || (sheets[slot].area > 0 && !sheets[slot].unresolved());
    return PieceSums{is_marked[slot] ? 1 : 0, counts ? 1 : 0, 0, 0};
  });
  const PieceSums* sums = sum_buffer.data();
  const uint32_t* piece_of = pieces.components.data();
  return gpu::tabulate<bool>(surface.device(), surface.size(), [=] URCHIN_PORTABLE(uint32_t slot) {
    return piece_of[slot] != no_component && 5 * sums[piece_of[slot]][0] > 3 * sums[piece_of[slot]][1];
  });
}

}  // namespace urchin::cloud
