#include <utility>

#include <thrust/sort.h>

#include "gpu/lts/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::lts {

using std::uint32_t;

template <>
void replace_label<gpu::this_backend>(Buffer<Transition>& transitions, uint32_t before, uint32_t after) {
  Transition* steps = transitions.data();
  gpu::for_each_index(*transitions.device(), transitions.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    if (steps[index].label == before) steps[index].label = after;
  });
}

template <>
void sort_transitions<gpu::this_backend>(Buffer<Transition>& transitions) {
  Device& device = *transitions.device();
  const Transition* steps = transitions.data();
  const auto is_out_of_order = [=]
      URCHIN_PORTABLE(uint32_t index) { return index > 0 && steps[index] < steps[index - 1]; };
  if (gpu::count_where(device, transitions.size(), is_out_of_order) > 0)
    thrust::sort(gpu::on(device), transitions.data(), transitions.end());
}

template <>
DeviceMarks lay_out_marks<gpu::this_backend>(Buffer<Transition> transitions, uint32_t states) {
  Device& device = *transitions.device();
  sort_transitions<gpu::this_backend>(transitions);
  const Transition* steps = transitions.data();
  const auto count = static_cast<uint32_t>(transitions.size());
  DeviceMarks marks;
  marks.slot_starts = gpu::indices_where(device, std::size_t{count} + 1, [=] URCHIN_PORTABLE(uint32_t index) {
    return index == 0 || index == count || steps[index].source != steps[index - 1].source ||
           steps[index].label != steps[index - 1].label;
  });
  const uint32_t* starts = marks.slot_starts.data();
  const auto slots = static_cast<uint32_t>(marks.slot_starts.size() - 1);

  // The slots before a state's own are the prefix sum of the counts.
  marks.mark_offset = gpu::tabulate<uint32_t>(device, states, [=] URCHIN_PORTABLE(uint32_t state) {
    return partition_point(slots, [&](uint32_t slot) { return steps[starts[slot]].source < state; });
  });
  const uint32_t* offsets = marks.mark_offset.data();
  marks.mark_count = gpu::tabulate<uint32_t>(device, states, [=] URCHIN_PORTABLE(uint32_t state) {
    return (state + 1 < states ? offsets[state + 1] : slots) - offsets[state];
  });
  const uint32_t* counts = marks.mark_count.data();
  marks.order = gpu::tabulate<uint32_t>(device, count, [=] URCHIN_PORTABLE(uint32_t index) {
    const uint32_t* const own = starts + offsets[steps[index].source];
    return partition_point(counts[steps[index].source],
                           [&](uint32_t rank) { return own[rank + 1] <= index; });
  });
  marks.transitions = std::move(transitions);
  return marks;
}

}  // namespace urchin::lts
