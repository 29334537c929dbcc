#pragma once

#include <memory>
#include <utility>
#include <vector>

namespace urchin {

/// Leaves new trivial elements unwritten, so that the threads that fill them touch them first.
template <class T>
struct UninitialisedAllocator : std::allocator<T> {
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
