// What branching bisimulation adds to the rounds. All of it spreads a least value along internal steps, one
// step in each sweep.

#include "gpu/lts/grouping.hpp"

namespace urchin::lts {
namespace {

struct alignas(8) Arc {
  uint32_t source;
  uint32_t target;
};

template <class Predicate>
Buffer<Arc> arcs_where(const DeviceMarks& marks, Predicate predicate) {
  const Transition* steps = marks.transitions.data();
  const Buffer<uint32_t> index_buffer =
      gpu::indices_where(marks.device(), marks.transitions.size(),
                         [=] URCHIN_PORTABLE(uint32_t index) { return predicate(steps[index]); });
  const uint32_t* indices = index_buffer.data();
  return gpu::tabulate<Arc>(marks.device(), index_buffer.size(), [=] URCHIN_PORTABLE(uint32_t place) {
    return Arc{steps[indices[place]].source, steps[indices[place]].target};
  });
}

struct IsInternal {
  uint32_t internal;
  const uint32_t* representatives;  ///< If given, only inert steps count.

  constexpr bool operator()(const Transition& step) const {
    return representatives == nullptr ? step.label == internal : is_inert(step, internal, representatives);
  }
};

enum class From : std::uint8_t { descendants, ancestors };

/// Gives each state the least value of itself and those. Returns false if the sweeps run out first.
bool spread_least(const Buffer<Arc>& arc_buffer, From from, Buffer<uint64_t>& value_buffer,
                  std::size_t& sweeps, const Progress& progress) {
  Device& device = *value_buffer.device();
  const Arc* arcs = arc_buffer.data();
  uint64_t* values = value_buffer.data();
  for (; sweeps > 0; --sweeps) {
    progress.throw_if_cancelled();
    const Buffer<uint64_t> before_buffer = gpu::copy_of(device, value_buffer);
    Buffer<uint32_t> changed_buffer = gpu::filled(device, 1, 0U);
    const uint64_t* before = before_buffer.data();
    uint32_t* changed = changed_buffer.data();
    gpu::for_each_index(device, arc_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
      const Arc arc = arcs[index];
      const uint32_t taker = from == From::descendants ? arc.source : arc.target;
      const uint64_t offer = before[arc.source ^ arc.target ^ taker];
      if (offer >= before[taker]) return;
      gpu::lower_to(values[taker], offer);
      if (gpu::load_shared(*changed) == 0) gpu::store_shared(*changed, 1);
    });
    if (changed_buffer.download_at(0) == 0) return true;
  }
  return false;
}

constexpr uint64_t no_value = ~uint64_t{0};

/// For each state, the least and the greatest group among the bottom states that it reaches. The second is
/// inverted.
struct Bottoms {
  const uint64_t* least;
  const uint64_t* greatest;

  [[nodiscard]] constexpr bool are_alike(uint32_t state) const { return least[state] == ~greatest[state]; }
};

/// By state: 0 if it has a step that the one group of its bottom states lacks, and else 1.
Buffer<uint64_t> keeps_to_bottoms(const DeviceMarks& marks, IsInternal is_inert_step,
                                  const Buffer<Arc>& inert, Bottoms bottoms) {
  Device& device = marks.device();
  const Transition* steps = marks.transitions.data();
  const Arc* arcs = inert.data();
  Buffer<uint32_t> asked_buffer = gpu::filled(device, marks.states(), 0U);
  uint32_t* asked = asked_buffer.data();
  gpu::for_each_index(device, inert.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    if (bottoms.are_alike(arcs[index].source)) gpu::store_shared(asked[bottoms.least[arcs[index].source]], 1);
  });
  const auto key_of = [=] URCHIN_PORTABLE(uint64_t group, const Transition& step) {
    return mix(mix(group) + pair_of(step.label, is_inert_step.representatives[step.target])) | 1U;
  };
  // A group is numbered by one of its states.
  const auto speaks = [=] URCHIN_PORTABLE(uint32_t index) {
    return asked[steps[index].source] != 0 && !is_inert_step(steps[index]);
  };
  auto keys = gpu::filled<uint64_t>(
      device, HashSet::size_for(gpu::count_where(device, marks.transitions.size(), speaks)), 0);
  const HashSet allowed{keys.data(), keys.size() - 1};
  gpu::for_each_index(device, marks.transitions.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    if (speaks(index)) static_cast<void>(allowed.insert(key_of(steps[index].source, steps[index])));
  });
  auto keeps_buffer = gpu::filled<uint64_t>(device, marks.states(), 1);
  uint64_t* keeps = keeps_buffer.data();
  gpu::for_each_index(device, marks.transitions.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const Transition step = steps[index];
    const uint64_t group = bottoms.least[step.source];
    if (bottoms.are_alike(step.source) && asked[group] != 0 && !is_inert_step(step) &&
        !allowed.contains(key_of(group, step)))
      gpu::lower_to(keeps[step.source], 0);
  });
  return keeps_buffer;
}

}  // namespace

// Each state has a key. One that has the same least key among its descendants and among its ancestors lies on
// a cycle with that key's owner. Other cycles lie where both are the same at the two ends of each step.
template <>
std::optional<Buffer<uint32_t>> find_internal_cycles<gpu::this_backend>(const DeviceMarks& marks,
                                                                        uint32_t internal, std::size_t sweeps,
                                                                        const Progress& progress) {
  Device& device = marks.device();
  const auto own_keys = gpu::tabulate<uint64_t>(device, marks.states(), [] URCHIN_PORTABLE(uint32_t state) {
    const uint32_t scrambled = state * 0x9E3779B1U;  // one to one, and in no order
    return uint64_t{scrambled} + 1;
  });
  Buffer<uint64_t> key_buffer = gpu::copy_of(device, own_keys);
  uint64_t* keys = key_buffer.data();
  for (Buffer<Arc> arc_buffer = arcs_where(marks, IsInternal{internal, nullptr}); !arc_buffer.empty();) {
    Buffer<uint64_t> below_buffer = gpu::copy_of(device, own_keys);
    Buffer<uint64_t> above_buffer = gpu::copy_of(device, own_keys);
    if (!spread_least(arc_buffer, From::descendants, below_buffer, sweeps, progress) ||
        !spread_least(arc_buffer, From::ancestors, above_buffer, sweeps, progress))
      return std::nullopt;
    const uint64_t* below = below_buffer.data();
    const uint64_t* above = above_buffer.data();
    const Arc* arcs = arc_buffer.data();
    gpu::for_each_index(device, marks.states(), [=] URCHIN_PORTABLE(uint32_t state) {
      if (below[state] == above[state]) keys[state] = std::min(keys[state], below[state]);
    });
    const Buffer<uint32_t> kept_buffer =
        gpu::indices_where(device, arc_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
          const auto [source, target] = arcs[index];
          return below[source] != above[source] && below[source] == below[target] &&
                 above[source] == above[target];
        });
    const uint32_t* kept = kept_buffer.data();
    arc_buffer = gpu::tabulate<Arc>(device, kept_buffer.size(),
                                    [=] URCHIN_PORTABLE(uint32_t place) { return arcs[kept[place]]; });
  }
  Buffer<uint32_t> representatives = gpu::filled(device, marks.states(), 0U);
  regroup(key_buffer, no_value, representatives);
  return representatives;
}

// A bottom state has no inert step, and is grouped by its own signature. Any other can be equivalent to a
// group only if all the bottom states that it reaches are in that group, and nothing on the way can do more
// than they can.
template <>
bool inherit_signatures<gpu::this_backend>(const DeviceMarks& marks, uint32_t internal,
                                           const Buffer<uint32_t>& representative_buffer,
                                           Buffer<uint64_t>& hash_buffer, std::size_t& sweeps,
                                           const Progress& progress) {
  Device& device = marks.device();
  const uint32_t* representatives = representative_buffer.data();
  const IsInternal is_inert_step{internal, representatives};
  const Buffer<Arc> inert = arcs_where(marks, is_inert_step);
  if (inert.empty()) return true;
  Buffer<uint32_t> group_buffer = gpu::filled(device, marks.states(), 0U);
  regroup(hash_buffer, no_value, group_buffer);
  const uint32_t* groups = group_buffer.data();
  auto least_buffer = gpu::tabulate<uint64_t>(
      device, marks.states(), [=] URCHIN_PORTABLE(uint32_t state) { return uint64_t{groups[state]}; });
  auto greatest_buffer = gpu::tabulate<uint64_t>(
      device, marks.states(), [=] URCHIN_PORTABLE(uint32_t state) { return ~uint64_t{groups[state]}; });
  uint64_t* least = least_buffer.data();
  uint64_t* greatest = greatest_buffer.data();
  const Arc* arcs = inert.data();
  gpu::for_each_index(device, inert.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    const uint32_t state = arcs[index].source;
    if (index == 0 || arcs[index - 1].source != state) least[state] = greatest[state] = no_value;
  });
  if (!spread_least(inert, From::descendants, least_buffer, sweeps, progress) ||
      !spread_least(inert, From::descendants, greatest_buffer, sweeps, progress))
    return false;
  Buffer<uint64_t> keeps_buffer = keeps_to_bottoms(marks, is_inert_step, inert, {least, greatest});
  if (!spread_least(inert, From::descendants, keeps_buffer, sweeps, progress)) return false;
  const uint64_t* keeps = keeps_buffer.data();
  uint64_t* hashes = hash_buffer.data();
  gpu::for_each_index(device, marks.states(), [=] URCHIN_PORTABLE(uint32_t state) {
    hashes[state] = mix(mix(pair_of(representatives[state], static_cast<uint32_t>(least[state]))) +
                        2 * greatest[state] + keeps[state]);
  });
  return true;
}

}  // namespace urchin::lts
