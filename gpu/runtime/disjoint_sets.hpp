#pragma once

#include "gpu/runtime/portable.hpp"

namespace urchin::gpu {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// Disjoint sets of indices, each named by its lowest, which many threads may join at once.
struct DisjointSets {
  std::uint32_t* parents;

  [[nodiscard]] URCHIN_PORTABLE std::uint32_t find(std::uint32_t index) const {
    for (std::uint32_t parent = load_shared(parents[index]); parent != index;
         parent = load_shared(parents[index])) {
      const std::uint32_t above = load_shared(parents[parent]);
      if (above != parent) store_shared(parents[index], above);
      index = above;
    }
    return index;
  }

  URCHIN_PORTABLE void join(std::uint32_t a, std::uint32_t b) const {
    for (a = find(a), b = find(b); a != b; a = find(a), b = find(b)) {
      if (replace_if(parents[std::max(a, b)], std::max(a, b), std::min(a, b))) return;
    }
  }
};

/// 0, 1, 2 and so on: the parents of sets of one.
inline Buffer<std::uint32_t> numbered(Device& device, std::size_t count) {
  return tabulate<std::uint32_t>(device, count, [] URCHIN_PORTABLE(std::uint32_t index) { return index; });
}

/// By index, the name of its set.
inline Buffer<std::uint32_t> names_of_sets(Buffer<std::uint32_t> parents) {
  const DisjointSets sets{parents.data()};
  return tabulate<std::uint32_t>(*parents.device(), parents.size(),
                                 [=] URCHIN_PORTABLE(std::uint32_t index) { return sets.find(index); });
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::gpu
