// Operations on files that are taken as one survey, and the tasks that a cluster's workers run.

#include <nanobind/stl/function.h>

#include "app/python/native/job.hpp"
#include "gpu/survey/job.hpp"

namespace urchin::python {
namespace {

using Path = std::filesystem::path;
/// Takes the number of tasks that are done, and says whether to go on.
using TaskCounter = std::function<bool(std::size_t)>;
using PassRunner = std::function<void(Path, std::string, std::vector<std::size_t>, TaskCounter)>;

survey::Request request_for(const project::Call& call, const std::vector<Path>& inputs, const Path& folder,
                            const std::optional<Path>& reference, const Texts& reading,
                            const std::string& format, bool as_text, bool portable) {
  survey::Request request{std::string(call.declaration->name),
                          call.arguments,
                          {},
                          reading_of(reading),
                          reading_of(reading),
                          {as_text ? Encoding::text : Encoding::binary, portable, format}};
  if (reference) request.add_reference(*reference);
  request.add_inputs(inputs, folder);
  return request;
}

survey::Scheduler scheduler_of(const PassRunner& runner) {
  return [&runner](const Path& scratch, std::string_view pass, std::span<const std::size_t> tasks,
                   const Progress& progress) {
    runner(scratch, std::string(pass), {tasks.begin(), tasks.end()}, [&](std::size_t done) {
      try {
        progress.advance(done, tasks.size());
      } catch (const Cancelled&) {
        return false;
      }
      return true;
    });
    progress.throw_if_cancelled();
  };
}

/// Returns the files' summaries.
std::string run_survey(const survey::Request& request, const Path& folder, const std::optional<Path>& scratch,
                       const std::string& budget, const std::optional<PassRunner>& runner, Job& job) {
  survey::Setting setting{folder, scratch.value_or(Path())};
  if (!budget.empty()) setting.budget = parse_byte_size(budget);
  if (runner) setting.scheduler = scheduler_of(*runner);
  if (!runner && project::declaration_of(request.operation).uses_device) setting.crew = &job.crew();
  survey::Outcome outcome;
  job.run([&](Progress& progress) {
    outcome = survey::run(request, setting, progress);
    job.notes = outcome.notes;
  });
  return text_of_json(outcome.summaries(job.summary));
}

void run_survey_task(const Path& scratch, const std::string& pass, std::size_t task, Job& job) {
  job.run([&](Progress& progress) {
    survey::run_task(scratch, pass, task, [&job]() -> const gpu::Crew& { return job.crew(); }, progress);
  });
  job.notes.clear();  // the driver gives them
}

}  // namespace

void bind_surveys(nb::module_& module) {
  using nb::arg;
  nb::class_<survey::Request>(module, "Survey")
      .def_static("of", &request_for, arg("call"), arg("inputs"), arg("folder"), arg("reference").none(),
                  arg("reading"), arg("format"), arg("as_text"), arg("portable"))
      .def("run", &run_survey, arg("folder"), arg("scratch").none(), arg("budget"), arg("runner").none(),
           arg("job"))
      .def_static("run_task", &run_survey_task, arg("scratch"), arg("name"), arg("task"), arg("job"));
}

}  // namespace urchin::python
