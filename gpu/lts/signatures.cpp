// A state's signature is its set of pairs of a label and a target's block. Its hash is the sum of a term for
// each distinct pair. Most states find those among their own slots; one with a long slot, or very many, is
// crowded: each of its transitions has a thread, and they meet in a table.

#include "gpu/lts/grouping.hpp"

namespace urchin::lts {
namespace {

constexpr uint32_t longest_slot = 24;
constexpr uint32_t most_steps = 512;

struct SignatureHasher {
  const Transition* steps;
  const uint32_t* order;
  const uint32_t* mark_count;
  const uint32_t* mark_offset;
  const uint32_t* slot_starts;
  const uint32_t* representatives;
  uint64_t* hashes;
  uint32_t* sizes;
  uint32_t internal;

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
      if (is_inert(step, internal, representatives)) continue;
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
    if (is_inert(step, internal, representatives)) return;
    if (!seen.insert(pair_of(mark_offset[step.source] + order[index] + 1, block)).second) return;
    gpu::add_to(hashes[step.source], mix(pair_of(step.label, block)));
    gpu::add_to(sizes[step.source], 1);
  }
};

}  // namespace

template <>
Refinement refine<gpu::this_backend>(const DeviceMarks& marks, uint32_t internal, std::size_t most_rounds,
                                     uint64_t hash_mask, const Progress& progress) {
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
                               refined.signature_sizes.data(),
                               internal};
  const auto high_degree_buffer = gpu::tabulate<bool>(
      device, states, [=] URCHIN_PORTABLE(uint32_t state) { return hasher.has_high_degree(state); });
  const bool* high_degree = high_degree_buffer.data();
  const Buffer<uint32_t> parallel_step_buffer = gpu::indices_where(
      device, marks.transitions.size(),
      [=] URCHIN_PORTABLE(uint32_t index) { return high_degree[hasher.steps[index].source]; });
  const uint32_t* parallel_steps = parallel_step_buffer.data();

  std::size_t sweeps = sweeps_a_round * most_rounds;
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
    if (internal != no_label && !inherit_signatures<gpu::this_backend>(
                                    marks, internal, refined.representatives, hashes, sweeps, progress))
      break;
    refined.converged = !regroup(hashes, hash_mask, refined.representatives);
  }
  return refined;
}

}  // namespace urchin::lts
