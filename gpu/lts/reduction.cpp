// Signature refinement: in each round, the states whose signatures hash alike make a block. Bisimilar states
// always hash alike, so a collision can only leave the partition too coarse. An exact check then finds that
// it is no bisimulation; and one that is a bisimulation is the coarsest. The host finishes from where the
// rounds have got to if that check fails, or if the system is so deep that more rounds would cost more.

#include "gpu/lts/reduction.hpp"

#include <algorithm>

#include "core/lts/splitting.hpp"
#include "core/memory.hpp"
#include "gpu/lts/stages.hpp"

namespace urchin::lts {
namespace {

/// So many bytes for each transition and each state.
std::size_t bytes_for(const System& system, std::size_t a_transition, std::size_t a_state) {
  return a_transition * system.transitions.size() + a_state * system.states;
}

/// The host splits at roughly 200 ns for each state and transition.
std::size_t rounds_worth_trying(const Device& device, const System& system) {
  if (device.backend() == Backend::cpu) return 48;
  const double size = static_cast<double>(system.transitions.size()) + system.states;
  const double nanoseconds_a_round = 80'000 + 0.1 * size;
  return std::max<std::size_t>(static_cast<std::size_t>(200 * size / nanoseconds_a_round), 48);
}

DeviceMarks marks_on(Device& device, const System& system, Progress& progress) {
  Buffer<Transition> transitions = progress.stage("upload", [&] {
    system.check();
    return Buffer<Transition>::upload(device, system.transitions, progress);
  });
  return progress.stage(
      "marks", [&] { return URCHIN_DISPATCH(device, lay_out_marks, std::move(transitions), system.states); });
}

Marks on_host(const DeviceMarks& marks) {
  return {marks.transitions.download(), marks.order.download(), marks.mark_count.download(),
          marks.mark_offset.download()};
}

}  // namespace

Marks compute_marks(Device& device, const System& system, Progress& progress) {
  device.require_memory(bytes_for(system, 40, 16));
  const DeviceMarks marks = marks_on(device, system, progress);
  return progress.stage("download", [&] { return on_host(marks); });
}

Reduction reduce(Device& device, const System& system, Progress& progress, const Strategy& strategy) {
  device.require_memory(bytes_for(system, 64, 80));
  const DeviceMarks marks = marks_on(device, system, progress);
  Refinement refined = progress.stage("refine", [&] {
    return URCHIN_DISPATCH(device, refine, marks,
                           strategy.most_rounds.value_or(rounds_worth_trying(device, system)),
                           strategy.hash_mask, progress);
  });
  const auto build_quotient = [&] {
    return URCHIN_DISPATCH(device, quotient_by, marks, refined.representatives);
  };
  Quotient quotient;
  const bool is_bisimulation = refined.converged && progress.stage("quotient", [&] {
    quotient = build_quotient();
    return URCHIN_DISPATCH(device, matches_every_state, quotient, marks, refined.signature_sizes);
  });
  if (!is_bisimulation) {
    quotient = {};
    progress.stage("split", [&] {
      require_host_memory(bytes_for(system, 112, 64), 1, "splitting the blocks");
      RawVector<std::uint32_t> representatives = refined.representatives.download();
      split_until_stable(on_host(marks), system.labels.size(), representatives, progress);
      refined.representatives = Buffer<std::uint32_t>::upload(device, representatives, progress);
    });
    quotient = progress.stage("quotient", build_quotient);
  }
  return progress.stage("download", [&] {
    Reduction reduction{quotient.classes.download(),
                        {quotient.states, 0, system.labels, quotient.transitions.download()},
                        refined.rounds,
                        !is_bisimulation};
    if (system.states > 0) reduction.quotient.initial = reduction.classes[system.initial];
    return reduction;
  });
}

bool are_bisimilar(Device& device, const System& first, const System& second, Progress& progress) {
  if (first.states == 0 || second.states == 0) return first.states == second.states;
  const RawVector<std::uint32_t> classes = reduce(device, disjoint_union(first, second), progress).classes;
  return classes[first.initial] == classes[first.states + second.initial];
}

}  // namespace urchin::lts
