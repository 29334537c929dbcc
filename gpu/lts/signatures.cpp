// A state's signature is its set of pairs of a label and a target's block. Its hash is the sum of a term for
// each distinct pair. Most states find those among their own slots; one with a long slot, or very many, is
// crowded: each of its transitions has a thread, and they meet in a table.

#include <bit>
#include <limits>

#include "gpu/lts/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::lts {
namespace {

using std::uint32_t;
using std::uint64_t;

constexpr uint32_t longest_slot = 24;
constexpr uint32_t most_steps = 512;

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
};

struct SignatureHasher {
  const Transition* steps;
  const uint32_t* order;
  const uint32_t* mark_count;
  const uint32_t* mark_offset;
  const uint32_t* slot_starts;
  const uint32_t* representatives;
  uint64_t* hashes;
  uint32_t* sizes;

  [[nodiscard]] constexpr bool has_high_degree(uint32_t state) const {
    const uint32_t* const starts = slot_starts + mark_offset[state];
    if (starts[mark_count[state]] - starts[0] > most_steps) return true;
    for (uint32_t rank = 0; rank < mark_count[state]; ++rank) {
      if (starts[rank + 1] - starts[rank] > longest_slot) return true;
    }
    return false;
  }

  /// The state's own block counts too, so that each round refines the last.
  URCHIN_PORTABLE void hash_signature(uint32_t state, bool high_degree) const {
    uint64_t hash = mix(pair_of(std::numeric_limits<uint32_t>::max(), representatives[state]));
    uint32_t size = 0;
    const uint32_t* const starts = slot_starts + mark_offset[state];
    const uint32_t end = high_degree ? 0 : starts[mark_count[state]];
    for (uint32_t index = starts[0], slot_start = index; index < end; ++index) {
      const Transition step = steps[index];
      if (step.label != steps[slot_start].label) slot_start = index;
      const uint32_t block = representatives[step.target];
      uint32_t earlier = slot_start;
      while (earlier < index && representatives[steps[earlier].target] != block) ++earlier;
      if (earlier < index) continue;
      hash += mix(pair_of(step.label, block));
      ++size;
    }
    hashes[state] = hash;
    sizes[state] = size;
  }

  URCHIN_PORTABLE void add_if_new(uint32_t index, const HashSet& seen) const {
    const Transition step = steps[index];
    const uint32_t block = representatives[step.target];
    if (!seen.insert(pair_of(mark_offset[step.source] + order[index] + 1, block)).second) return;
    gpu::add_to(hashes[step.source], mix(pair_of(step.label, block)));
    gpu::add_to(sizes[step.source], 1);
  }
};

/// Gives each state the least that has its hash, and says whether that changed any. It spends the hashes.
bool regroup(Buffer<uint64_t>& hash_buffer, uint64_t hash_mask, Buffer<uint32_t>& representative_buffer) {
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

}  // namespace

template <>
Refinement refine<gpu::this_backend>(const DeviceMarks& marks, std::size_t most_rounds, uint64_t hash_mask,
                                     const Progress& progress) {
  Device& device = marks.device();
  const uint32_t states = marks.states();
  Refinement refined{gpu::filled<uint32_t>(device, states, 0), Buffer<uint32_t>(device, states)};
  Buffer<uint64_t> hashes(device, states);
  const SignatureHasher hasher{marks.transitions.data(),
                               marks.order.data(),
                               marks.mark_count.data(),
                               marks.mark_offset.data(),
                               marks.slot_starts.data(),
                               refined.representatives.data(),
                               hashes.data(),
                               refined.signature_sizes.data()};
  const auto high_degree_buffer = gpu::tabulate<bool>(
      device, states, [=] URCHIN_PORTABLE(uint32_t state) { return hasher.has_high_degree(state); });
  const bool* high_degree = high_degree_buffer.data();
  const Buffer<uint32_t> parallel_step_buffer = gpu::indices_where(
      device, marks.transitions.size(),
      [=] URCHIN_PORTABLE(uint32_t index) { return high_degree[hasher.steps[index].source]; });
  const uint32_t* parallel_steps = parallel_step_buffer.data();

  for (; refined.rounds < most_rounds && !refined.converged; ++refined.rounds) {
    progress.throw_if_cancelled();
    if (refined.rounds % 8 == 0) progress.advance(refined.rounds, most_rounds);
    gpu::for_each_index(device, states, [=] URCHIN_PORTABLE(uint32_t state) {
      hasher.hash_signature(state, high_degree[state]);
    });
    if (!parallel_step_buffer.empty()) {
      auto keys = gpu::filled<uint64_t>(device, HashSet::size_for(parallel_step_buffer.size()), 0);
      const HashSet seen{keys.data(), keys.size() - 1};
      gpu::for_each_index(device, parallel_step_buffer.size(), [=] URCHIN_PORTABLE(uint32_t place) {
        hasher.add_if_new(parallel_steps[place], seen);
      });
    }
    refined.converged = !regroup(hashes, hash_mask, refined.representatives);
  }
  return refined;
}

}  // namespace urchin::lts
