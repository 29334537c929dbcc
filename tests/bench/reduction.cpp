// Generates a transition system, writes it, and times its reduction from the host's memory. Prints JSON for
// reduction.py.

#include "gpu/lts/reduction.hpp"

#include <iostream>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/lts/writers.hpp"
#include "tests/bench/timing.hpp"
#include "tests/support/systems.hpp"

namespace {

using namespace urchin;

nlohmann::json measure(gpu::Device& device, const lts::System& system, lts::Equivalence equivalence) {
  std::vector<StageTime> times;
  lts::Reduction found;
  const double total = test::median_milliseconds(device, 5, [&] {
    Progress progress;
    found = reduce(device, system, equivalence, progress);
    times = progress.times();
    return found.rounds;
  });
  nlohmann::json figures{
      {"states", system.states},
      {"transitions", system.transitions.size()},
      {"classes", found.quotient.states},
      {"rounds", found.rounds},
      {"internal",
       std::ranges::count(system.transitions, internal_label(system, equivalence), &lts::Transition::label)},
      {"total", total}};
  for (const StageTime& stage : times) figures["stages"][stage.name] = stage.milliseconds;

  const auto start = std::chrono::steady_clock::now();
  Progress progress;
  const lts::Reduction serial = reduce(device, system, equivalence, progress, {.most_rounds = 0});
  figures["host_alone"] = milliseconds_since(start);
  if (serial.classes != found.classes || serial.quotient != found.quotient)
    throw Error("the two methods disagree");
  return figures;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() != 3 && arguments.size() != 5 && arguments.size() != 6)
      throw Error(
          "usage: urchin-bench-reduction cpu|cuda OUT.aut (CHAIN_STATES | PROCESSES KINDS STEPS [HIDDEN])");
    const auto number = [&](std::size_t index) {
      return static_cast<std::uint32_t>(std::stoul(arguments[index]));
    };
    lts::System system =
        test::shuffled(arguments.size() == 3 ? test::chain_system(number(2))
                                             : test::product_system(number(2), number(3), number(4)),
                       1);
    const bool branching = arguments.size() == 6;
    if (branching) lts::hide(std::array{&system}, lts::action_names(arguments[5]));
    OutputFile file(arguments[1]);
    write_system(file, system, Progress());
    file.commit();
    std::cout << measure(*gpu::open_device(arguments[0] == "cuda" ? BackendChoice::cuda : BackendChoice::cpu),
                         system, branching ? lts::Equivalence::branching : lts::Equivalence::strong)
              << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "urchin-bench-reduction: " << error.what() << '\n';
    return 1;
  }
}
