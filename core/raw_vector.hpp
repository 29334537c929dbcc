#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "core/memory.hpp"

namespace urchin {

/// Leaves new trivial elements unwritten, so that the threads that fill them touch them first.
template <class T>
struct UninitialisedAllocator : std::allocator<T> {
  [[nodiscard]] T* allocate(std::size_t count) {  // NOLINT(bugprone-derived-method-shadowing-base-method)
    T* const block = std::allocator<T>::allocate(count);
    prefer_huge_pages(block, count * sizeof(T));
    return block;
  }

  template <class U, class... Arguments>
  void construct(U* place, Arguments&&... arguments) {
    if constexpr (sizeof...(Arguments) == 0) {
      ::new (static_cast<void*>(place)) U;
    } else {
      std::construct_at(place, std::forward<Arguments>(arguments)...);
    }
  }
};

/// A vector whose `resize` does not zero.
template <class T>
using RawVector = std::vector<T, UninitialisedAllocator<T>>;

}  // namespace urchin
