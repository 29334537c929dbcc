#pragma once

#include <bit>
#include <limits>

#include "gpu/lts/stages.hpp"
#include "gpu/runtime/portable.hpp"

// Grouping states by 64-bit keys.

namespace urchin::lts {
inline namespace URCHIN_BACKEND_NAMESPACE {

using std::uint32_t;
using std::uint64_t;

/// The finaliser of SplitMix64: one to one, and every bit moves every other.
constexpr uint64_t mix(uint64_t bits) {
  bits += 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

constexpr uint64_t pair_of(uint32_t high, uint32_t low) { return uint64_t{high} << 32U | low; }

/// Open addressing, for keys that are not zero. It is never more than two thirds full.
struct HashSet {
  uint64_t* keys;
  std::size_t mask;

  [[nodiscard]] static std::size_t size_for(std::size_t count) {
    return std::bit_ceil(count + count / 2 + 1);
  }

  /// Returns the key's place, and whether this call put it there.
  [[nodiscard]] URCHIN_PORTABLE std::pair<std::size_t, bool> insert(uint64_t key) const {
    for (std::size_t place = mix(key) & mask;; place = (place + 1) & mask) {
      const uint64_t before = gpu::fill_if_zero(keys[place], key);
      if (before == 0 || before == key) return {place, before == 0};
    }
  }

  /// Once nothing more is being inserted.
  [[nodiscard]] constexpr bool contains(uint64_t key) const {
    std::size_t place = mix(key) & mask;
    while (keys[place] != 0 && keys[place] != key) place = (place + 1) & mask;
    return keys[place] == key;
  }
};

/// Gives each state the least that has its hash, and says whether that changed any. It spends the hashes.
inline bool regroup(Buffer<uint64_t>& hash_buffer, uint64_t hash_mask,
                    Buffer<uint32_t>& representative_buffer) {
  Device& device = *hash_buffer.device();
  const std::size_t size = HashSet::size_for(hash_buffer.size());
  auto key_buffer = gpu::filled<uint64_t>(device, size, 0);
  auto least_buffer = gpu::filled(device, size, std::numeric_limits<uint64_t>::max());
  const HashSet table{key_buffer.data(), size - 1};
  uint64_t* least = least_buffer.data();
  uint64_t* hashes = hash_buffer.data();
  gpu::for_each_index(device, hash_buffer.size(), [=] URCHIN_PORTABLE(uint32_t state) {
    hashes[state] = table.insert(std::max<uint64_t>(hashes[state] & hash_mask, 1)).first;
    gpu::lower_to(least[hashes[state]], state);
  });
  auto changed_buffer = gpu::filled<uint32_t>(device, 1, 0);
  uint32_t* changed = changed_buffer.data();
  uint32_t* representatives = representative_buffer.data();
  gpu::for_each_index(device, hash_buffer.size(), [=] URCHIN_PORTABLE(uint32_t state) {
    const auto representative = static_cast<uint32_t>(least[hashes[state]]);
    if (representative != representatives[state] && gpu::load_shared(*changed) == 0)
      gpu::store_shared(*changed, 1);
    representatives[state] = representative;
  });
  return changed_buffer.download_at(0) != 0;
}

}  // namespace URCHIN_BACKEND_NAMESPACE
}  // namespace urchin::lts
