#include <algorithm>
#include <functional>

#include "core/lts/aut_reader.hpp"
#include "core/lts/writers.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/subjects.hpp"

namespace urchin::test {

int exercise_system(std::string_view bytes) {
  return attempted([bytes] {
    const lts::System system = lts::parse_aut(bytes, Progress());
    read_back([&] { system.check(); });
    expect(std::ranges::adjacent_find(system.labels, std::greater_equal()) == system.labels.end(),
           "labels are distinct and in order");
    expect(disjoint_union(system, system).labels == system.labels, "a system shares its labels with itself");
    for (const std::string& label : system.labels) static_cast<void>(lts::spelt_out(label, true));

    const PassingFile saved(".aut");
    OutputFile file(saved.path());
    write_system(file, system, Progress());
    file.commit();
    expect(read_back([&] { return lts::read_aut(saved.path(), Progress()); }) == system,
           "a system is saved unchanged");
  });
}

}  // namespace urchin::test
