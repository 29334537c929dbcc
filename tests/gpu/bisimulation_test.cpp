#include <fstream>
#include <map>
#include <set>

#include "core/lts/aut_reader.hpp"
#include "gpu/lts/reduction.hpp"
#include "tests/support/files.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/systems.hpp"

namespace urchin::test {
namespace {

using Numbers = RawVector<std::uint32_t>;

/// Signatures as sets, compared in full, until no class splits.
lts::Reduction plain_reduction(const lts::System& system) {
  using Signature = std::set<std::pair<std::uint32_t, std::uint32_t>>;
  Numbers classes(system.states, 0);
  std::size_t count = 0;
  for (std::size_t before = SIZE_MAX; before != count;) {
    before = count;
    std::vector<Signature> signatures(system.states);
    for (const lts::Transition& step : system.transitions)
      signatures[step.source].emplace(step.label, classes[step.target]);
    std::map<Signature, std::uint32_t> numbers;
    for (std::size_t state = 0; state < classes.size(); ++state)
      classes[state] = numbers.try_emplace(signatures[state], numbers.size()).first->second;
    count = numbers.size();
  }
  std::set<lts::Transition> folded;
  for (const lts::Transition& step : system.transitions)
    folded.insert({classes[step.source], step.label, classes[step.target]});
  return {classes,
          {static_cast<std::uint32_t>(count),
           count > 0 ? classes[system.initial] : 0,
           system.labels,
           {folded.begin(), folded.end()}}};
}

lts::Reduction reduced(const lts::System& system) {
  Progress progress;
  return reduce(*open_chosen_device(), system, progress);
}

/// By rounds alone, by the host alone, by both, and with signatures that collide.
bool every_strategy_gives(const lts::Reduction& expected, const lts::System& system) {
  const auto device = open_chosen_device();
  return std::ranges::all_of(std::array<lts::Strategy, 6>{{{}, {0}, {2}, {20, 0}, {20, 3}, {20, 0xFF}}},
                             [&](const lts::Strategy& strategy) {
                               Progress progress;
                               const lts::Reduction found = reduce(*device, system, progress, strategy);
                               return found.classes == expected.classes &&
                                      found.quotient == expected.quotient;
                             });
}

lts::Marks marks_of(const lts::System& system) {
  Progress progress;
  return compute_marks(*open_chosen_device(), system, progress);
}

bool alike(const char* first, const char* second) {
  Progress progress;
  return are_bisimilar(*open_chosen_device(), lts::parse_aut(first, progress),
                       lts::parse_aut(second, progress), progress);
}

}  // namespace

class BisimulationTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void the_marks_of_four_states() {
    const lts::Marks marks = marks_of(lts::parse_aut(
        "des(0,8,4)\n(3,c,3)\n(1,c,1)\n(0,a,3)\n(0,c,3)\n(1,a,0)\n(1,b,3)\n(3,c,0)\n(0,a,1)", Progress()));
    QCOMPARE(marks.order, (Numbers{0, 0, 1, 0, 1, 2, 0, 0}));
    QCOMPARE(marks.mark_count, (Numbers{2, 3, 0, 1}));
    QCOMPARE(marks.mark_offset, (Numbers{0, 2, 5, 5}));
    QCOMPARE(marks.length(), 6U);
  }

  void each_state_and_label_has_one_slot() {
    lts::System system = random_system(700, 3000, 9, 1);
    system.states += 5;
    const lts::Marks marks = marks_of(system);
    std::ranges::sort(system.transitions);
    QVERIFY(marks.transitions == system.transitions);
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> slots;
    for (std::size_t index = 0; index < system.transitions.size(); ++index)
      QCOMPARE(
          marks.slot_of(index),
          slots.try_emplace({system.transitions[index].source, system.transitions[index].label}, slots.size())
              .first->second);
    QCOMPARE(marks.length(), slots.size());
    Numbers offsets(system.states);
    std::exclusive_scan(marks.mark_count.begin(), marks.mark_count.end(), offsets.begin(), 0U);
    QCOMPARE(marks.mark_offset, offsets);
  }

  void empty_systems() {
    for (const std::uint32_t states : {0U, 1U, 5U}) {
      const lts::System system{states};
      QCOMPARE(marks_of(system).mark_offset, Numbers(states, 0));
      QVERIFY(every_strategy_gives({Numbers(states, 0), {std::min(states, 1U)}}, system));
    }
    QVERIFY(alike("des (0,0,0)", "des (0,0,0)"));
    QVERIFY(alike("des (0,0,1)", "des (2,0,3)"));
    QVERIFY(!alike("des (0,0,0)", "des (0,0,1)"));
  }

  void random_systems_agree_with_a_plain_reference() {
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
      const std::uint32_t states = 1 + seed * 7 % 60;
      const lts::System once = random_system(states, states * (seed % 7) / 2, 1 + seed % 3, seed);
      const lts::System system = shuffled(seed % 2 == 0 ? once : disjoint_union(once, once), seed);
      QVERIFY2(every_strategy_gives(plain_reduction(system), system), qPrintable(QString::number(seed)));
    }
    const lts::System product = shuffled(product_system(5, 2, 7), 1);
    QVERIFY(every_strategy_gives(plain_reduction(product), product));
    QVERIFY(!reduced(product).split_on_host);
  }

  void crowded_states_equal_sparse_ones() {
    // States 0 to 2 each reach both kinds of leaf by one label, and 3 only one kind; 4 and 5 have 600 labels.
    lts::System system = blank_system(2006, 600);
    for (std::uint32_t leaf = 6; leaf < system.states; ++leaf) {
      if (leaf % 2 == 0) system.transitions.insert(system.transitions.end(), {{leaf, 1, leaf}, {3, 0, leaf}});
      if (leaf < 8) system.transitions.push_back({0, 0, leaf});
      if (leaf < 40) system.transitions.push_back({1, 0, leaf});
      system.transitions.insert(system.transitions.end(),
                                {{2, 0, leaf}, {4, leaf % 600, leaf}, {5, leaf % 600, 6 + leaf % 2}});
    }
    const lts::Reduction found = reduced(system);
    QCOMPARE(Numbers(found.classes.begin(), found.classes.begin() + 8), (Numbers{0, 0, 0, 1, 2, 2, 3, 4}));
    QVERIFY(!found.split_on_host);
    QVERIFY(every_strategy_gives(plain_reduction(system), system));
  }

  void a_long_chain_is_finished_on_the_host() {
    const lts::System chain = chain_system(100'000);
    const lts::Reduction found = reduced(disjoint_union(chain, shuffled(chain, 1)));
    QVERIFY(found.quotient == chain);
    QVERIFY(found.split_on_host);
  }

  void the_same_traces_are_not_enough() {
    const char* const late = "des (0,3,4)\n(0,coin,1)\n(1,tea,2)\n(1,coffee,3)";
    QVERIFY(!alike(late, "des (0,4,4)\n(0,coin,1)\n(0,coin,2)\n(1,tea,3)\n(2,coffee,3)"));
    QVERIFY(alike(late, "des (2,4,4)\n(3,aside,3)\n(1,\"coffee\",0)\n(1,tea,0)\n(2,coin,1)"));
    QVERIFY(!alike("des (0,1,1)\n(0,i,0)", "des (0,1,1)\n(0,tau,0)"));
  }

  void what_does_not_fit_or_make_sense_is_refused() {
    const auto device = open_chosen_device();
    device->limit_memory(1000);
    Progress progress;
    VERIFY_CONTAINS(error_from([&] { std::ignore = reduce(*device, chain_system(100), progress); }),
                    "memory");
    VERIFY_CONTAINS(error_from([] { reduced({1, 0, {"a"}, {{0, 0, 1}}}); }), "does not have");
  }
};

const auto bisimulation_suite = Registration::of<BisimulationTest>("bisimulation");

class RealBisimulationTest : public DataSuite {
  Q_OBJECT

 private Q_SLOTS:
  void published_benchmarks() {
    std::ifstream table(data_folder() / "lts/expected.tsv");
    std::string rest;
    std::string file;
    std::array<std::size_t, 5> expected{};
    int rows = 0;
    for (; std::getline(table, rest) &&
           table >> file >> expected[0] >> expected[1] >> expected[2] >> expected[3] >> expected[4];
         ++rows) {
      const lts::System system = lts::read_aut(data_folder() / "lts" / file, Progress());
      const lts::Reduction found = reduced(system);
      const std::array<std::size_t, 5> sizes{system.states, system.transitions.size(), system.labels.size(),
                                             found.quotient.states, found.quotient.transitions.size()};
      QVERIFY2(sizes == expected && every_strategy_gives(found, system), file.c_str());
    }
    QCOMPARE_GE(rows, 8);
  }
};

const auto bisimulation_data_suite = Registration::of<RealBisimulationTest>("bisimulation_data");

}  // namespace urchin::test

#include "bisimulation_test.moc"
