// Signature refinement: in each round, the states whose signatures hash alike make a block. Bisimilar states
// always hash alike, so a collision can only leave the partition too coarse. An exact check then finds that
// it is no bisimulation; and one that is a bisimulation is the coarsest. The host finishes from where the
// rounds have got to if that check fails, or if the system is so deep that more rounds would cost more.

#include "gpu/lts/reduction.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "core/lts/internal_steps.hpp"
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

/// If there is an `internal` label, both spellings become that.
DeviceMarks marks_on(Device& device, const System& system, Progress& progress,
                     std::uint32_t internal = no_label) {
  Buffer<Transition> transitions = progress.stage("upload", [&] {
    system.check();
    return Buffer<Transition>::upload(device, system.transitions, progress);
  });
  return progress.stage("marks", [&] {
    for (std::uint32_t label = 0; internal != no_label && label < system.labels.size(); ++label) {
      if (label != internal && is_internal(system.labels[label]))
        URCHIN_DISPATCH(device, replace_label, transitions, label, internal);
    }
    return URCHIN_DISPATCH(device, lay_out_marks, std::move(transitions), system.states);
  });
}

Marks on_host(const DeviceMarks& marks) {
  return {marks.transitions.download(), marks.order.download(), marks.mark_count.download(),
          marks.mark_offset.download()};
}

/// Numbers the classes of `finer` as `coarser` numbers its states.
void compose(RawVector<std::uint32_t>& finer, const RawVector<std::uint32_t>& coarser) {
  tbb::parallel_for(std::size_t{0}, finer.size(),
                    [&](std::size_t state) { finer[state] = coarser[finer[state]]; });
}

class Reducer {
 public:
  Reducer(Device& device, const System& system, std::uint32_t internal, const Strategy& strategy,
          Progress& progress)
      : device_(device),
        system_(system),
        internal_(internal),
        most_rounds_(strategy.most_rounds.value_or(rounds_worth_trying(device, system))),
        hash_mask_(strategy.hash_mask),
        progress_(progress) {}

  Reduction run(bool keeps_divergence) {
    device_.require_memory(internal_ == no_label ? bytes_for(system_, 64, 80) : bytes_for(system_, 96, 160));
    marks_ = marks_on(device_, system_, progress_, internal_);
    // Meanwhile a cycle is a loop with a label of its own.
    const auto loop = static_cast<std::uint32_t>(system_.labels.size());
    Buffer<std::uint32_t> cycles;
    if (internal_ != no_label)
      cycles = progress_.stage("cycles", [&] { return contract(keeps_divergence ? loop : no_label); });
    Quotient quotient = coarsest_quotient();
    marks_ = {};
    return progress_.stage("download", [&] {
      if (internal_ != no_label && keeps_divergence) {
        URCHIN_DISPATCH(device_, replace_label, quotient.transitions, loop, internal_);
        URCHIN_DISPATCH(device_, sort_transitions, quotient.transitions);
      }
      result_.classes = (cycles.empty() ? quotient.classes : cycles).download();
      if (!cycles.empty()) compose(result_.classes, quotient.classes.download());
      result_.quotient = {quotient.states, system_.states > 0 ? result_.classes[system_.initial] : 0,
                          system_.labels, quotient.transitions.download()};
      return std::move(result_);
    });
  }

 private:
  /// Makes one state of each cycle of internal steps, and returns what became of each state.
  Buffer<std::uint32_t> contract(std::uint32_t loop) {
    auto least = URCHIN_DISPATCH(device_, find_internal_cycles, marks_, internal_,
                                 sweeps_a_round * most_rounds_, progress_);
    if (!least) {
      require_host_memory(bytes_for(system_, 12, 56), 1, "finding the cycles");
      const RawVector<Transition> sorted = marks_.transitions.download();
      least = Buffer<std::uint32_t>::upload(
          device_, least_of_each(internal_components({sorted, system_.states}, internal_, progress_)),
          progress_);
    }
    Quotient contracted = URCHIN_DISPATCH(device_, quotient_by, marks_, *least, internal_, loop);
    marks_ = {};
    marks_ = URCHIN_DISPATCH(device_, lay_out_marks, std::move(contracted.transitions), contracted.states);
    return std::move(contracted.classes);
  }

  Quotient coarsest_quotient() {
    Refinement refined = progress_.stage("refine", [&] {
      return URCHIN_DISPATCH(device_, refine, marks_, internal_, most_rounds_, hash_mask_, progress_);
    });
    const auto build_quotient = [&] {
      return URCHIN_DISPATCH(device_, quotient_by, marks_, refined.representatives, internal_, no_label);
    };
    Quotient quotient;
    result_.rounds = refined.rounds;
    result_.split_on_host = !refined.converged || !progress_.stage("quotient", [&] {
      quotient = build_quotient();
      return URCHIN_DISPATCH(device_, matches_every_state, quotient, marks_, internal_,
                             refined.signature_sizes);
    });
    if (!result_.split_on_host) return quotient;
    quotient = {};
    progress_.stage("split", [&] {
      require_host_memory(bytes_for(system_, 112, internal_ == no_label ? 64 : 160), 1,
                          "splitting the blocks");
      RawVector<std::uint32_t> representatives = refined.representatives.download();
      if (internal_ == no_label) {
        split_until_stable(on_host(marks_), system_.labels.size(), representatives, progress_);
      } else {
        split_until_branching_stable(on_host(marks_), internal_, representatives, progress_);
      }
      refined.representatives = Buffer<std::uint32_t>::upload(device_, representatives, progress_);
    });
    return progress_.stage("quotient", build_quotient);
  }

  Device& device_;
  const System& system_;
  std::uint32_t internal_;
  std::size_t most_rounds_;
  std::uint64_t hash_mask_;
  Progress& progress_;
  DeviceMarks marks_;
  Reduction result_;
};

/// From branching bisimulation, whose quotient is often small enough to saturate, to weak.
void weaken(Device& device, Reduction& reduction, std::uint32_t internal, const Strategy& strategy,
            Progress& progress) {
  System& quotient = reduction.quotient;
  const System steps = progress.stage("saturate", [&] { return saturated(quotient, internal, progress); });
  const Reduction weak = Reducer(device, steps, no_label, strategy, progress).run(false);
  compose(reduction.classes, weak.classes);
  reduction.rounds += weak.rounds;
  reduction.split_on_host |= weak.split_on_host;
  quotient.states = weak.quotient.states;
  quotient.initial = weak.quotient.initial;
  std::erase_if(quotient.transitions,
                [&](const Transition& step) { return is_inert(step, internal, weak.classes.data()); });
  for (Transition& step : quotient.transitions)
    step = {weak.classes[step.source], step.label, weak.classes[step.target]};
  std::ranges::sort(quotient.transitions);
  quotient.transitions.erase(std::ranges::unique(quotient.transitions).begin(), quotient.transitions.end());
}

}  // namespace

Marks compute_marks(Device& device, const System& system, Progress& progress) {
  device.require_memory(bytes_for(system, 40, 16));
  const DeviceMarks marks = marks_on(device, system, progress);
  return progress.stage("download", [&] { return on_host(marks); });
}

Reduction reduce(Device& device, const System& system, Equivalence equivalence, Progress& progress,
                 const Strategy& strategy) {
  const std::uint32_t internal = internal_label(system, equivalence);
  Reduction reduction = Reducer(device, system, internal, strategy, progress)
                            .run(equivalence == Equivalence::divergence_branching);
  if (equivalence == Equivalence::weak && internal != no_label)
    weaken(device, reduction, internal, strategy, progress);
  return reduction;
}

Reduction reduce(Device& device, const System& system, Progress& progress, const Strategy& strategy) {
  return reduce(device, system, Equivalence::strong, progress, strategy);
}

bool are_bisimilar(Device& device, const System& first, const System& second, Progress& progress) {
  if (first.states == 0 || second.states == 0) return first.states == second.states;
  const RawVector<std::uint32_t> classes = reduce(device, disjoint_union(first, second), progress).classes;
  return classes[first.initial] == classes[first.states + second.initial];
}

}  // namespace urchin::lts
