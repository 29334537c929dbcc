// Labelled transition systems.

#include <algorithm>

#include "app/python/native/job.hpp"
#include "core/lts/aut_reader.hpp"
#include "core/lts/multi_actions.hpp"
#include "core/lts/writers.hpp"
#include "gpu/lts/comparison.hpp"
#include "gpu/lts/reduction.hpp"

namespace urchin::python {
namespace {

using Numbers = NumPyArray<std::uint32_t>;
using Transitions = nb::ndarray<const std::uint32_t, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

Numbers numbers_of(std::span<const lts::Transition> transitions) {
  const auto* const first = reinterpret_cast<const std::uint32_t*>(transitions.data());
  return array_of(RawVector<std::uint32_t>(first, first + 3 * transitions.size()));
}

/// The labels must be distinct.
lts::System make_system(const Transitions& transitions, const std::vector<nb::bytes>& labels,
                        std::uint32_t states, std::uint32_t initial, Job& job) {
  lts::System system{states, initial};
  std::ranges::transform(labels, std::back_inserter(system.labels), string_of);
  job.run([&](Progress& /*progress*/) {
    const auto* const first = reinterpret_cast<const lts::Transition*>(transitions.data());
    system.transitions.assign(first, first + transitions.shape(0));
    system.check();
    system.sort_labels();
    merge_multi_actions(system);
  });
  return system;
}

lts::System read_system(const std::filesystem::path& path, Job& job) {
  lts::System system;
  job.run([&](Progress& progress) {
    system = progress.stage("read", [&] { return lts::read_aut(path, progress); });
  });
  return system;
}

void save_system(const lts::System& system, const std::filesystem::path& path, Job& job) {
  job.run([&](Progress& progress) {
    static_cast<void>(lts::system_format_of(path));
    OutputFile file(path);
    write_system(file, system, progress);
    commit_together({&file}, progress);
  });
}

lts::Equivalence equivalence_named(const std::string& word) {
  lts::Equivalence equivalence{};
  equivalence_parameter(equivalence).parse(word);
  return equivalence;
}

std::vector<lts::System> hidden_in(std::vector<lts::System> systems, const std::vector<nb::bytes>& names,
                                   Job& job) {
  std::vector<std::string> texts;
  std::ranges::transform(names, std::back_inserter(texts), string_of);
  std::vector<lts::System*> pointers;
  std::ranges::transform(systems, std::back_inserter(pointers), [](lts::System& system) { return &system; });
  job.run([&](Progress& /*progress*/) { lts::hide(pointers, texts); });
  return systems;
}

std::pair<Numbers, lts::System> reduce_system(const lts::System& system, const std::string& equivalence,
                                              Job& job) {
  lts::Reduction reduction;
  job.run([&](Progress& progress) {
    reduction = reduce(job.crew().device(0), system, equivalence_named(equivalence), progress);
    job.summary.update({{"states", system.states},
                        {"transitions", system.transitions.size()},
                        {"labels", system.labels.size()},
                        {"classes", reduction.quotient.states},
                        {"quotient_transitions", reduction.quotient.transitions.size()},
                        {"rounds", reduction.rounds},
                        {"split_on_host", reduction.split_on_host}});
  });
  return {array_of(std::move(reduction.classes)), std::move(reduction.quotient)};
}

/// Whether they are equivalent, and if that is known, which of them satisfies which formula.
std::pair<bool, std::optional<std::pair<std::size_t, std::string>>> compare_systems(
    const lts::System& first, const lts::System& second, const std::string& equivalence, Job& job) {
  lts::Comparison found;
  job.run([&](Progress& progress) {
    found = compare(job.crew().device(0), first, second, equivalence_named(equivalence), progress);
  });
  if (!found.difference) return {found.equivalent, std::nullopt};
  return {false, std::pair(found.difference->holder, found.difference->text)};
}

std::tuple<Numbers, Numbers, Numbers, Numbers> marks_of(const lts::System& system, Job& job) {
  lts::Marks marks;
  job.run([&](Progress& progress) {
    marks = compute_marks(job.crew().device(0), system, progress);
    job.summary["marks_length"] = marks.length();
  });
  return {numbers_of(marks.transitions), array_of(std::move(marks.order)),
          array_of(std::move(marks.mark_count)), array_of(std::move(marks.mark_offset))};
}

}  // namespace

void bind_systems(nb::module_& module) {
  module.attr("largest_system") = lts::largest_count;
  nb::class_<lts::System>(module, "System")
      .def_static("make", &make_system)
      .def_static("read", &read_system)
      .def_ro("states", &lts::System::states)
      .def_ro("initial", &lts::System::initial)
      .def("labels",
           [](const lts::System& system) {
             std::vector<nb::bytes> labels;
             std::ranges::transform(system.labels, std::back_inserter(labels), bytes_of);
             return labels;
           })
      .def("transitions", [](const lts::System& system) { return numbers_of(system.transitions); })
      .def_static("hide", &hidden_in)
      .def("save", &save_system)
      .def("reduce", &reduce_system)
      .def("compare", &compare_systems)
      .def("marks", &marks_of);
}

}  // namespace urchin::python
