#include <thrust/scan.h>

#include "gpu/lts/stages.hpp"
#include "gpu/runtime/portable.hpp"

namespace urchin::lts {

using std::uint32_t;

template <>
Quotient quotient_by<gpu::this_backend>(const DeviceMarks& marks,
                                        const Buffer<uint32_t>& representative_buffer, uint32_t internal,
                                        uint32_t loop) {
  Device& device = marks.device();
  const uint32_t states = marks.states();
  const uint32_t* representatives = representative_buffer.data();
  auto number_buffer =
      gpu::tabulate<uint32_t>(device, std::size_t{states} + 1, [=] URCHIN_PORTABLE(uint32_t state) {
        return state < states && representatives[state] == state ? 1U : 0U;
      });
  thrust::exclusive_scan(gpu::on(device), number_buffer.data(), number_buffer.end(), number_buffer.data());
  const uint32_t* numbers = number_buffer.data();
  Quotient quotient;
  quotient.states = number_buffer.download_at(states);
  quotient.classes = gpu::tabulate<uint32_t>(
      device, states, [=] URCHIN_PORTABLE(uint32_t state) { return numbers[representatives[state]]; });

  const uint32_t* classes = quotient.classes.data();
  const Transition* steps = marks.transitions.data();
  Buffer<uint32_t> chosen =
      gpu::indices_where(device, marks.transitions.size(), [=] URCHIN_PORTABLE(uint32_t index) {
        if (internal != no_label) return loop != no_label || !is_inert(steps[index], internal, classes);
        return representatives[steps[index].source] == steps[index].source;
      });
  const uint32_t* taken = chosen.data();
  auto lifted_buffer = gpu::tabulate<Transition>(device, chosen.size(), [=] URCHIN_PORTABLE(uint32_t place) {
    const Transition step = steps[taken[place]];
    return Transition{classes[step.source], is_inert(step, internal, classes) ? loop : step.label,
                      classes[step.target]};
  });
  sort_transitions<gpu::this_backend>(lifted_buffer);
  const Transition* lifted = lifted_buffer.data();
  chosen = gpu::indices_where(device, lifted_buffer.size(), [=] URCHIN_PORTABLE(uint32_t index) {
    return index == 0 || lifted[index] != lifted[index - 1];
  });
  const uint32_t* distinct = chosen.data();
  quotient.transitions = gpu::tabulate<Transition>(
      device, chosen.size(), [=] URCHIN_PORTABLE(uint32_t place) { return lifted[distinct[place]]; });
  return quotient;
}

template <>
bool matches_every_state<gpu::this_backend>(const Quotient& quotient, const DeviceMarks& marks,
                                            uint32_t internal, const Buffer<uint32_t>& signature_sizes) {
  Device& device = marks.device();
  const Transition* lifted = quotient.transitions.data();
  const auto count = static_cast<uint32_t>(quotient.transitions.size());
  const auto start_buffer =
      gpu::tabulate<uint32_t>(device, std::size_t{quotient.states} + 1, [=] URCHIN_PORTABLE(uint32_t state) {
        return partition_point(count, [&](uint32_t index) { return lifted[index].source < state; });
      });
  const uint32_t* starts = start_buffer.data();
  const uint32_t* classes = quotient.classes.data();
  const uint32_t* sizes = signature_sizes.data();
  const Transition* steps = marks.transitions.data();
  Buffer<uint32_t> stutter_buffer = gpu::filled(device, marks.states(), 0U);
  uint32_t* stutters = stutter_buffer.data();
  gpu::for_each_index(device, internal == no_label ? 0 : marks.transitions.size(),
                      [=] URCHIN_PORTABLE(uint32_t index) {
                        if (is_inert(steps[index], internal, classes))
                          gpu::store_shared(stutters[steps[index].source], 1);
                      });
  // A subset of as many members is the whole set.
  const auto has_another_size = [=] URCHIN_PORTABLE(uint32_t state) {
    return stutters[state] == 0 && sizes[state] != starts[classes[state] + 1] - starts[classes[state]];
  };
  const auto is_missing = [=] URCHIN_PORTABLE(uint32_t index) {
    if (is_inert(steps[index], internal, classes)) return false;
    const Transition wanted{classes[steps[index].source], steps[index].label, classes[steps[index].target]};
    const Transition* const own = lifted + starts[wanted.source];
    const uint32_t size = starts[wanted.source + 1] - starts[wanted.source];
    const uint32_t place = partition_point(size, [&](uint32_t other) { return own[other] < wanted; });
    return place == size || own[place] != wanted;
  };
  return gpu::count_where(device, marks.states(), has_another_size) == 0 &&
         gpu::count_where(device, marks.transitions.size(), is_missing) == 0;
}

}  // namespace urchin::lts
