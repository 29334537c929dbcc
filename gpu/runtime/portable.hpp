#pragma once

// For sources that are compiled twice, by nvcc and by the host compiler (urchin_portable_sources).
// They define the specialisation of their stage for `this_backend`, and keep all else in an
// unnamed namespace.

#include <algorithm>
#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "core/progress.hpp"
#include "gpu/buffer.hpp"
#include "gpu/device.hpp"

#ifdef __CUDACC__
#include <thrust/system/cuda/execution_policy.h>

#include "gpu/runtime/cuda_device.hpp"
#define URCHIN_PORTABLE __host__ __device__
#define URCHIN_BACKEND_NAMESPACE on_cuda
#else
#include <thrust/system/tbb/execution_policy.h>
#define URCHIN_PORTABLE
#define URCHIN_BACKEND_NAMESPACE on_cpu
#endif

namespace urchin::gpu {
inline namespace URCHIN_BACKEND_NAMESPACE {

/// Gives Thrust its scratch memory from the device, where it is counted and capped.
class ScratchAllocator {
 public:
  using value_type = char;

  explicit ScratchAllocator(Device& device) : device_(&device) {}
  char* allocate(std::size_t bytes) { return static_cast<char*>(device_->allocate(bytes)); }
  void deallocate(char* memory, std::size_t bytes) noexcept { device_->deallocate(memory, bytes); }

 private:
  Device* device_;
};

#ifdef __CUDACC__
inline constexpr Backend this_backend = Backend::cuda;

/// The Thrust policy that queues work on `device`. It waits only where a result comes to the host.
inline auto on(Device& device) {
  return thrust::cuda::par_nosync(ScratchAllocator(device)).on(stream_of(device));
}
#else
inline constexpr Backend this_backend = Backend::cpu;

inline auto on(Device& device) { return thrust::tbb::par(ScratchAllocator(device)); }
#endif

using Counter = thrust::counting_iterator<std::uint32_t>;

/// The sequence `function(0)`, `function(1)`, ...
template <class Function>
auto tabulated(Function function) {
  return thrust::make_transform_iterator(Counter(0), function);
}

template <class Function>
void for_each_index(Device& device, std::size_t count, Function function) {
  thrust::for_each_n(on(device), Counter(0), count, function);
}

/// The array `function(0)`, `function(1)`, ...
template <class T, class Function>
Buffer<T> tabulate(Device& device, std::size_t count, Function function) {
  Buffer<T> values(device, count);
  thrust::transform(on(device), Counter(0), Counter(static_cast<std::uint32_t>(count)), values.data(),
                    function);
  return values;
}

template <class T>
Buffer<T> filled(Device& device, std::size_t count, const T& value) {
  Buffer<T> values(device, count);
  thrust::fill_n(on(device), values.data(), count, value);
  return values;
}

template <class T>
Buffer<T> copy_of(Device& device, const Buffer<T>& source) {
  Buffer<T> values(device, source.size());
  thrust::copy(on(device), source.data(), source.end(), values.data());
  return values;
}

/// Adds up `term(0)`, `term(1)`, ... For a result that never varies, T's sum must be exact.
template <class T, class Term>
T sum_of(Device& device, std::size_t count, Term term) {
  return thrust::transform_reduce(on(device), Counter(0), Counter(static_cast<std::uint32_t>(count)), term,
                                  T{}, cuda::std::plus<T>());
}

template <class Predicate>
std::size_t count_where(Device& device, std::size_t count, Predicate predicate) {
  const Counter end(static_cast<std::uint32_t>(count));
  return static_cast<std::size_t>(thrust::count_if(on(device), Counter(0), end, predicate));
}

/// The indices below `count` that satisfy `predicate`, ascending.
template <class Predicate>
Buffer<std::uint32_t> indices_where(Device& device, std::size_t count, Predicate predicate) {
  Buffer<std::uint32_t> indices(device, count_where(device, count, predicate));
  const Counter end(static_cast<std::uint32_t>(count));
  if (!indices.empty()) thrust::copy_if(on(device), Counter(0), end, indices.data(), predicate);
  return indices;
}

/// Calls `launch(first, count)` for batches that are short enough to cancel between. `steps` is the
/// work per item, where finding one neighbour is one step. Batches start at multiples of 1024.
template <class Launch>
void in_batches(Device& device, std::size_t count, std::size_t steps, const Progress& progress, Report report,
                const Launch& launch) {
  constexpr std::size_t budget = std::size_t{1} << (this_backend == Backend::cuda ? 26U : 21U);
  const std::size_t batch = (budget / std::max<std::size_t>(steps, 1) / 1024 + 1) * 1024;
  for (std::size_t first = 0; first < count; first += batch) {
    if (first > 0) device.synchronize();
    if (report == Report::progress) progress.advance(first, count);
    progress.throw_if_cancelled();
    launch(static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(std::min(batch, count - first)));
  }
}

/// `for_each_index` for long work. The CPU also stops within a batch, since awkward data can make its items
/// far slower than `steps` says.
template <class Function>
void for_each_in_batches(Device& device, std::size_t count, std::size_t steps, const Progress& progress,
                         Report report, Function function) {
  in_batches(device, count, steps, progress, report, [&](std::uint32_t first, std::uint32_t size) {
#ifdef __CUDACC__
    thrust::for_each_n(on(device), Counter(first), size, function);
#else
    thrust::for_each_n(on(device), Counter(first), size, [&progress, function](std::uint32_t index) {
      if (!progress.cancelled()) function(index);
    });
    progress.throw_if_cancelled();
#endif
  });
}

/// For a word that other threads of the same launch write. No order is implied.
URCHIN_PORTABLE inline std::uint32_t load_shared(std::uint32_t& word) {
#ifdef __CUDA_ARCH__
  return *static_cast<volatile std::uint32_t*>(&word);
#else
  return std::atomic_ref(word).load(std::memory_order_relaxed);
#endif
}

URCHIN_PORTABLE inline void store_shared(std::uint32_t& word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile std::uint32_t*>(&word) = value;
#else
  std::atomic_ref(word).store(value, std::memory_order_relaxed);
#endif
}

/// An atomic minimum. It looks first, since most offers lose, and a stale look only costs an atomic.
URCHIN_PORTABLE inline void lower_to(std::uint64_t& word, std::uint64_t offer) {
#ifdef __CUDA_ARCH__
  if (offer < word) atomicMin(reinterpret_cast<unsigned long long*>(&word), offer);
#else
  const std::atomic_ref shared(word);
  std::uint64_t seen = shared.load(std::memory_order_relaxed);
  while (offer < seen && !shared.compare_exchange_weak(seen, offer, std::memory_order_relaxed)) {
  }
#endif
}

/// An atomic maximum.
URCHIN_PORTABLE inline void raise_to(std::uint64_t& word, std::uint64_t offer) {
#ifdef __CUDA_ARCH__
  if (offer > word) atomicMax(reinterpret_cast<unsigned long long*>(&word), offer);
#else
  const std::atomic_ref shared(word);
  std::uint64_t seen = shared.load(std::memory_order_relaxed);
  while (offer > seen && !shared.compare_exchange_weak(seen, offer, std::memory_order_relaxed)) {
  }
#endif
}

/// An atomic sum. It is of integers, which add up alike in any order.
template <std::integral Word>
URCHIN_PORTABLE void add_to(Word& word, std::type_identity_t<Word> term) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<std::conditional_t<sizeof(Word) == 8, unsigned long long, unsigned>*>(&word),
            term);
#else
  std::atomic_ref(word).fetch_add(term, std::memory_order_relaxed);
#endif
}

/// Writes `key` if the word is still zero, and returns what it held. Once written, a word must never change.
URCHIN_PORTABLE inline std::uint64_t fill_if_zero(std::uint64_t& word, std::uint64_t key) {
#ifdef __CUDA_ARCH__
  const std::uint64_t seen = word;
  return seen != 0 ? seen : atomicCAS(reinterpret_cast<unsigned long long*>(&word), 0, key);
#else
  const std::atomic_ref shared(word);
  std::uint64_t seen = shared.load(std::memory_order_relaxed);
  if (seen == 0) shared.compare_exchange_strong(seen, key, std::memory_order_relaxed);
  return seen;
#endif
}

/// The same; returns whether it now holds `key`.
URCHIN_PORTABLE inline bool claim(std::uint64_t& word, std::uint64_t key) {
  const std::uint64_t seen = fill_if_zero(word, key);
  return seen == 0 || seen == key;
}

/// Writes `value` if the word still holds `expected`, and says whether it did.
URCHIN_PORTABLE inline bool replace_if(std::uint32_t& word, std::uint32_t expected, std::uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(&word, expected, value) == expected;
#else
  return std::atomic_ref(word).compare_exchange_strong(expected, value, std::memory_order_relaxed);
#endif
}

/// The position of the lowest set bit of a word that is not zero.
URCHIN_PORTABLE inline std::uint32_t lowest_bit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __ffs(word) - 1;
#else
  return static_cast<std::uint32_t>(__builtin_ctz(word));
#endif
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::gpu
