// Plain rounds of signatures are kept until the two states part. In the round that parts two states, one has
// a move to a block that the other lacks; and whatever the other can do with that label leads to a state that
// was parted from the move's target in an earlier round (Cleaveland, 1990; Martens and Groote, 2023).

#include <map>
#include <set>

#include "core/lts/distinction.hpp"
#include "core/lts/internal_steps.hpp"

namespace urchin::lts {
namespace {

using std::uint32_t;

struct TooMuchWork : std::exception {};

// NOLINTBEGIN(misc-no-recursion): each call goes back a round, and `most_parts` limits them
class FormulaFinder {
 public:
  /// For weak bisimilarity, `system` is saturated.
  FormulaFinder(const System& system, Equivalence equivalence, const Progress& progress)
      : labels_(system.labels),
        steps_(system.transitions, system.states),
        internal_(internal_label(system, equivalence)),
        stutter_(equivalence == Equivalence::weak ? no_label : internal_),
        progress_(progress) {}

  Distinction run(std::array<uint32_t, 2> states) {
    const std::vector<uint32_t> order = bottom_up_order(steps_, stutter_, progress_);
    rounds_.emplace_back(order.size(), 0);
    while (rounds_.back()[states[0]] == rounds_.back()[states[1]]) add_round(order);
    Distinction found{.plays = {{{{}, states[0]}, {{}, states[1]}}}};
    Formula formula = distinguish(states[0], states[1], {found.plays.data(), &found.plays[1]});
    found.holder = formula.kind == Formula::Kind::negation ? 1 : 0;
    found.formula = found.holder == 0 ? std::move(formula) : std::move(formula.after.front());
    return found;
  }

 private:
  static constexpr std::size_t most_work = 100'000'000;
  static constexpr std::size_t most_parts = 200;
  /// Of the divergence-preserving quotient's internal loops.
  static constexpr uint32_t loop_label = no_label - 1;

  using Blocks = std::vector<uint32_t>;
  using Plays = std::array<Distinction::Play*, 2>;  ///< Null off the formula's first branch.

  void spend(std::size_t work) {
    progress_.throw_if_cancelled();
    work_ += work + 1;
    if (work_ > most_work) throw TooMuchWork();
  }

  [[nodiscard]] uint32_t label_of(const Transition& step) const {
    return step.label == stutter_ && step.source == step.target ? loop_label : step.label;
  }
  [[nodiscard]] bool is_inert(const Transition& step, const Blocks& blocks) const {
    return label_of(step) == stutter_ && blocks[step.source] == blocks[step.target];
  }

  void add_round(const std::vector<uint32_t>& order) {
    using Signature = std::vector<std::pair<uint32_t, uint32_t>>;
    const Blocks& blocks = rounds_.back();
    Blocks next(blocks.size());
    std::map<Signature, uint32_t> numbers;
    std::vector<const Signature*> signatures(blocks.size());
    for (const uint32_t state : order) {
      Signature own{{no_label, blocks[state]}};
      for (const Transition& step : steps_.from(state)) {
        if (is_inert(step, blocks)) {
          own.insert(own.end(), signatures[step.target]->begin(), signatures[step.target]->end());
        } else {
          own.emplace_back(label_of(step), blocks[step.target]);
        }
      }
      spend(own.size());
      std::ranges::sort(own);
      own.erase(std::ranges::unique(own).begin(), own.end());
      const auto entry = numbers.try_emplace(std::move(own), numbers.size()).first;
      signatures[state] = &entry->first;
      next[state] = entry->second;
    }
    rounds_.push_back(std::move(next));
  }

  /// The state, and all that it reaches by stuttering, the nearest first.
  std::vector<uint32_t> reached_from(uint32_t state) {
    std::vector<uint32_t> reached{state};
    std::set<uint32_t> seen{state};
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t done = 0; done < reached.size(); ++done) {
      spend(steps_.from(reached[done]).size());
      for (const Transition& step : steps_.from(reached[done], stutter_)) {
        if (seen.insert(step.target).second) reached.push_back(step.target);
      }
    }
    return reached;
  }

  /// Those that are not inert, after any that are. A run of internal steps never returns to a block.
  std::vector<Transition> moves_of(uint32_t state, const Blocks& blocks) {
    std::vector<Transition> moves;
    for (const uint32_t source : reached_from(state)) {
      for (const Transition& step : steps_.from(source)) {
        if (blocks[source] == blocks[state] && !is_inert(step, blocks))
          moves.push_back({source, label_of(step), step.target});
      }
    }
    return moves;
  }

  bool all_hold(const std::vector<Formula>& formulas, uint32_t state) {
    return std::ranges::all_of(formulas, [&](const Formula& formula) { return holds(formula, state); });
  }

  /// Without stuttering first, and whatever holds before.
  bool can_move(const Formula& formula, uint32_t state) {
    if (formula.kind == Formula::Kind::divergence)
      return std::ranges::count(steps_.from(state, stutter_), state, &Transition::target) > 0;
    const auto label =
        static_cast<uint32_t>(std::ranges::lower_bound(labels_, formula.label) - labels_.begin());
    return (label == stutter_ && all_hold(formula.after, state)) ||
           std::ranges::any_of(steps_.from(state, label),
                               [&](const Transition& step) { return all_hold(formula.after, step.target); });
  }

  bool holds(const Formula& formula, uint32_t state) {
    if (formula.kind == Formula::Kind::negation) return !holds(formula.after.front(), state);
    return std::ranges::any_of(reached_from(state), [&](uint32_t other) {
      return can_move(formula, other) && all_hold(formula.before, other);
    });
  }

  /// The move with the fewest answers, of those that have none into the same block.
  static std::optional<Transition> unanswered(const std::vector<Transition>& moves,
                                              const std::vector<Transition>& answers, const Blocks& blocks) {
    std::map<uint32_t, std::set<uint32_t>> reached;
    for (const Transition& answer : answers) reached[answer.label].insert(blocks[answer.target]);
    std::optional<Transition> best;
    for (const Transition& move : moves) {
      const std::set<uint32_t>& own = reached[move.label];
      if (!own.contains(blocks[move.target]) && (!best || own.size() < reached[best->label].size()))
        best = move;
    }
    return best;
  }

  void play(Distinction::Play* play, uint32_t label, uint32_t end) const {
    if (play == nullptr) return;
    if (label != internal_ && label != loop_label) play->labels.push_back(label);
    play->end = end;
  }

  /// It holds for `state`, and not for `other`.
  Formula distinguish(uint32_t state, uint32_t other, Plays plays) {
    if (++parts_ > most_parts) throw TooMuchWork();
    const Blocks& blocks = *(
        std::ranges::find_if(rounds_, [&](const Blocks& round) { return round[state] != round[other]; }) - 1);
    std::vector<Transition> answers = moves_of(other, blocks);
    const std::optional<Transition> move = unanswered(moves_of(state, blocks), answers, blocks);
    if (!move) return {Formula::Kind::negation, {}, {}, {distinguish(other, state, {plays[1], plays[0]})}};

    Formula formula{Formula::Kind::divergence};
    if (move->label != loop_label) formula = {Formula::Kind::step, labels_[move->label]};
    play(plays[0], move->label, move->target);
    const std::vector<uint32_t> reached = reached_from(other);
    for (const uint32_t stay : reached) {
      if (blocks[stay] == blocks[other]) answers.push_back({stay, stutter_, stay});
    }
    for (const Transition& answer : answers) {
      if (answer.label != move->label || !all_hold(formula.after, answer.target)) continue;
      play(plays[1], answer.label, answer.target);
      formula.after.push_back(distinguish(move->target, answer.target, std::exchange(plays, {})));
    }
    for (const uint32_t source : reached) {
      if (blocks[source] != blocks[other] && can_move(formula, source) && all_hold(formula.before, source))
        formula.before.push_back(distinguish(move->source, source, {}));
    }
    return formula;
  }

  const std::vector<std::string>& labels_;
  Outgoing steps_;
  uint32_t internal_;
  uint32_t stutter_;  ///< The internal label, for branching bisimilarity.
  const Progress& progress_;
  std::vector<Blocks> rounds_;
  std::size_t work_ = 0;
  std::size_t parts_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::optional<Distinction> distinguishing_formula(const System& quotient, Equivalence equivalence,
                                                  std::array<uint32_t, 2> states, const Progress& progress) {
  const uint32_t internal = internal_label(quotient, equivalence);
  const bool saturates = equivalence == Equivalence::weak && internal != no_label;
  const System weak = saturates ? saturated(quotient, internal, progress) : System();
  try {
    return FormulaFinder(saturates ? weak : quotient, equivalence, progress).run(states);
  } catch (const TooMuchWork&) {
    return std::nullopt;
  }
}

}  // namespace urchin::lts
