#include <fstream>
#include <ranges>
#include <set>

#include "core/lts/aut_reader.hpp"
#include "gpu/lts/comparison.hpp"
#include "gpu/lts/reduction.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/systems.hpp"

namespace urchin::test {
namespace {

using lts::Equivalence;
using States = std::set<std::uint32_t>;

constexpr std::array all_equivalences{Equivalence::strong, Equivalence::branching,
                                      Equivalence::divergence_branching, Equivalence::weak};

/// The textbook's definitions, on sets of states.
class PlainSemantics {
 public:
  PlainSemantics(const lts::System& system, Equivalence equivalence)
      : system_(system), equivalence_(equivalence) {
    for (std::uint32_t state = 0; state < system.states; ++state) all_.insert(state);
  }

  /// Splits by every test until none splits a class; they are numbered by their least states.
  [[nodiscard]] RawVector<std::uint32_t> classes() const {
    std::set<States> blocks{all_};
    for (std::set<States> before; before != blocks;) {
      before = blocks;
      for (const States& from : before) {
        if (equivalence_ == Equivalence::divergence_branching)
          split(blocks, from, reaching(diverging(from), from));
        for (const States& to : before) {
          for (const std::string& label : system_.labels) split(blocks, from, able(from, label, to));
        }
      }
    }
    RawVector<std::uint32_t> numbers(system_.states);
    for (std::uint32_t number = 0; const States& block : blocks) {
      for (const std::uint32_t state : block) numbers[state] = number;
      ++number;
    }
    return numbers;
  }

  // NOLINTBEGIN(misc-no-recursion)
  [[nodiscard]] States satisfying(const std::vector<lts::Formula>& formulas) const {
    States states = all_;
    for (const lts::Formula& formula : formulas) {
      const States after = satisfying(formula.after);
      const States before = satisfying(formula.before);
      const bool is_negation = formula.kind == lts::Formula::Kind::negation;
      States own = is_negation ? after : able(before, formula.label, after);
      if (formula.kind == lts::Formula::Kind::divergence) own = diverging(before);
      if (!is_negation) own = reaching(own, all_);
      std::erase_if(states, [&](std::uint32_t state) { return own.contains(state) == is_negation; });
    }
    return states;
  }
  // NOLINTEND(misc-no-recursion)

 private:
  [[nodiscard]] bool is_silent(const std::string& label) const {
    return equivalence_ != Equivalence::strong && lts::is_internal(label);
  }

  /// Those that reach `goal` by internal steps `within`.
  [[nodiscard]] States reaching(States goal, const States& within) const {
    for (std::size_t before = 0; before != goal.size();) {
      before = goal.size();
      for (const lts::Transition& step : system_.transitions) {
        if (is_silent(system_.labels[step.label]) && within.contains(step.source) &&
            goal.contains(step.target))
          goal.insert(step.source);
      }
    }
    return goal;
  }

  [[nodiscard]] States sources(const States& from, const std::string& label, const States& to) const {
    States found;
    for (const lts::Transition& step : system_.transitions) {
      const std::string& own = system_.labels[step.label];
      if ((own == label || (is_silent(own) && is_silent(label))) && from.contains(step.source) &&
          to.contains(step.target))
        found.insert(step.source);
    }
    return found;
  }

  [[nodiscard]] States diverging(States within) const {
    for (States before; before != within;) {
      before = within;
      within = sources(before, "tau", before);
    }
    return within;
  }

  [[nodiscard]] States able(const States& from, const std::string& label, States to) const {
    const bool is_weak = equivalence_ == Equivalence::weak;
    if (is_weak) to = reaching(to, all_);
    States found = sources(is_weak ? all_ : from, label, to);
    if (is_silent(label)) std::ranges::set_intersection(from, to, std::inserter(found, found.end()));
    return reaching(found, is_weak ? all_ : from);
  }

  static void split(std::set<States>& blocks, const States& within, const States& marked) {
    std::set<States> next;
    for (const States& block : blocks) {
      std::array<States, 2> parts;
      for (const std::uint32_t state : block)
        parts.at(within.contains(state) && marked.contains(state) ? 1 : 0).insert(state);
      next.insert(parts.begin(), parts.end());
    }
    next.erase(States());
    blocks = next;
  }

  const lts::System& system_;
  Equivalence equivalence_;
  States all_;
};

lts::System system_with_internal_steps(std::uint32_t seed) {
  const std::uint32_t states = 2 + seed * 7 % 13;
  lts::System system = random_system(states, states * (2 + seed % 5) / 2, 2 + seed % 3, seed);
  system.labels[1] = "tau";
  if (system.labels.size() > 2 && seed % 2 == 0) system.labels[2] = "i";
  system.sort_labels();
  return system;
}

lts::System parsed(const char* text) { return lts::parse_aut(text, Progress()); }

lts::Reduction reduced_by(const lts::System& system, Equivalence equivalence) {
  Progress progress;
  return reduce(*open_chosen_device(), system, equivalence, progress);
}

lts::Comparison compared(const char* first, const char* second, Equivalence equivalence) {
  Progress progress;
  return compare(*open_chosen_device(), parsed(first), parsed(second), equivalence, progress);
}

QString difference_text(const char* first, const char* second, Equivalence equivalence) {
  const auto difference = compared(first, second, equivalence).difference;
  return difference ? QString::fromStdString((difference->holder == 0 ? "A " : "B ") + difference->text)
                    : "none";
}

bool is_path_of(const lts::System& system, const lts::Trace& path) {
  std::uint32_t state = system.initial;
  return std::ranges::all_of(path, [&](const lts::Step& step) {
    const auto label =
        static_cast<std::uint32_t>(std::ranges::find(system.labels, step.label) - system.labels.begin());
    return std::exchange(state, step.target) == step.source &&
           std::ranges::count(system.transitions, lts::Transition{step.source, label, step.target}) > 0;
  });
}

}  // namespace

class EquivalencesTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void random_systems_agree_with_the_definitions() {
    const auto device = open_chosen_device();
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
      const lts::System system = system_with_internal_steps(seed);
      for (const Equivalence equivalence : std::span(all_equivalences).last(3)) {
        const RawVector<std::uint32_t> expected = PlainSemantics(system, equivalence).classes();
        Progress progress;
        const lts::Reduction first = reduce(*device, system, equivalence, progress);
        QVERIFY2(first.classes == expected && !first.split_on_host, qPrintable(QString::number(seed)));
        QVERIFY(compare(*device, system, first.quotient, equivalence, progress).equivalent);
        for (const lts::Strategy strategy : {lts::Strategy{0}, {2}, {6, 3}}) {
          const lts::Reduction found = reduce(*device, system, equivalence, progress, strategy);
          QVERIFY2(found.classes == expected && found.quotient == first.quotient,
                   qPrintable(QString::number(seed)));
        }
      }
    }
  }

  void the_rounds_and_the_host_agree_on_larger_systems() {
    const auto device = open_chosen_device();
    for (std::uint32_t seed = 0; seed < 12; ++seed) {
      lts::System system =
          seed < 3 ? shuffled(product_system(4, 2 + seed, 7), 1) : random_system(2000, 600UL * seed, 2, seed);
      lts::hide(std::array{&system}, lts::action_names(seed < 3 ? "1,4" : "1"));
      Progress progress;
      const lts::Reduction by_rounds = reduce(*device, system, Equivalence::branching, progress, {1000});
      const lts::Reduction on_host = reduce(*device, system, Equivalence::branching, progress, {0});
      QVERIFY(!by_rounds.split_on_host && by_rounds.classes == on_host.classes &&
              by_rounds.quotient == on_host.quotient);
    }
  }

  void each_difference_holds_for_one_system_alone() {
    const auto device = open_chosen_device();
    std::size_t formulas = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
      const lts::System first = system_with_internal_steps(seed);
      lts::System second = first;
      second.transitions.push_back({seed % 2, first.transitions[1].label, first.transitions[0].target});
      for (const Equivalence equivalence : all_equivalences) {
        Progress progress;
        const auto [equivalent, difference] = compare(*device, first, second, equivalence, progress);
        QCOMPARE(difference.has_value(), !equivalent);
        if (!difference) continue;
        std::vector<lts::Formula> claim;
        if (difference->formula) claim = {*difference->formula};
        formulas += claim.size();
        for (const std::string& label : difference->trace | std::views::reverse)
          claim = {{.label = label, .after = claim}};
        const lts::System both = disjoint_union(first, second);
        const States states = PlainSemantics(both, equivalence).satisfying(claim);
        QVERIFY2(states.contains(0) == (difference->holder == 0) &&
                     states.contains(first.states) == (difference->holder == 1),
                 difference->text.c_str());
        QVERIFY(is_path_of(first, difference->paths[0]) && is_path_of(second, difference->paths[1]));
      }
    }
    QCOMPARE_GT(formulas, 100U);
  }

  void the_textbook_pairs() {
    const char* const late = "des (0,3,4)\n(0,coin,1)\n(1,tea,2)\n(1,coffee,3)";
    const char* const early = "des (0,4,4)\n(0,coin,1)\n(0,coin,2)\n(1,tea,3)\n(2,coffee,3)";
    QCOMPARE(difference_text(late, early, Equivalence::strong), "A <coin>(<coffee>true && <tea>true)");
    const char* const plain = "des (0,1,2)\n(0,a,1)";
    const char* const looping = "des (0,3,3)\n(0,i,1)\n(1,tau,0)\n(1,a,2)";
    QCOMPARE(difference_text(plain, looping, Equivalence::strong), "A <a>true");
    QVERIFY(compared(plain, looping, Equivalence::branching).equivalent);
    QCOMPARE(difference_text(plain, looping, Equivalence::divergence_branching), "B <tau*>(nu X.(<tau>X))");
    // Milner's third law of tau.
    const char* const once = "des (0,4,4)\n(0,a,1)\n(1,b,3)\n(1,tau,2)\n(2,c,3)";
    const char* const twice = "des (0,5,4)\n(0,a,1)\n(1,b,3)\n(1,tau,2)\n(2,c,3)\n(0,a,2)";
    QVERIFY(compared(once, twice, Equivalence::weak).equivalent);
    QCOMPARE(difference_text(once, twice, Equivalence::branching), "B <tau*.a>!<tau*.b>true");
  }

  void long_runs_of_internal_steps_are_finished_on_the_host() {
    lts::System system = chain_system(100'000);
    system.labels = {"a", "tau"};
    for (lts::Transition& step : system.transitions) step.label = step.source % 50'000 == 7 ? 0 : 1;
    QCOMPARE(reduced_by(shuffled(system, 1), Equivalence::branching).quotient.states, 3U);
    for (lts::Transition& step : system.transitions) step.label = step.source % 2;
    QCOMPARE(reduced_by(shuffled(system, 1), Equivalence::branching).quotient.states, 50'001U);
  }

  void hiding_takes_whole_names_with_any_data() {
    lts::System system = parsed(
        "des (0,7,1)\n(0,\"c2(d1, true)\",0)\n(0,c22,0)\n(0,\"G "
        "!1\",0)\n(0,\"b|c2(1)|a\",0)\n(0,\"a|b\",0)\n(0,i,0)\n(0,\"s(1, 2)\",0)");
    VERIFY_CONTAINS(error_from([&] { lts::hide(std::array{&system}, lts::action_names("c")); }), "no action");
    lts::hide(std::array{&system}, lts::action_names(" c2 ,s(1, 2),G,"));
    QCOMPARE(system.labels, (std::vector<std::string>{"b|a", "c22", "i"}));
  }
};

const auto equivalences_suite = Registration::of<EquivalencesTest>("equivalences");

class RealEquivalencesTest : public DataSuite {
  Q_OBJECT

 private Q_SLOTS:
  void published_benchmarks_by_branching_bisimulation() {
    std::ifstream table(data_folder() / "lts/branching.tsv");
    std::string rest;
    std::string file;
    std::array<std::size_t, 2> expected{};
    int rows = 0;
    for (; std::getline(table, rest) && table >> file >> expected[0] >> expected[1]; ++rows) {
      const lts::System quotient =
          reduced_by(lts::read_aut(data_folder() / "lts" / file, Progress()), Equivalence::branching)
              .quotient;
      QVERIFY2((std::array<std::size_t, 2>{quotient.states, quotient.transitions.size()}) == expected,
               file.c_str());
    }
    QCOMPARE_GE(rows, 8);
  }
};

const auto equivalences_data_suite = Registration::of<RealEquivalencesTest>("equivalences_data");

}  // namespace urchin::test

#include "equivalences_test.moc"
