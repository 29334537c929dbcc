#include "app/python/native/job.hpp"

#include <algorithm>
#include <future>
#include <mutex>

#include "core/error.hpp"
#include "gpu/project/job_figures.hpp"

namespace urchin::python {
namespace {

/// Carries each stage's latest progress from the job's thread to Python's.
class Reports {
 public:
  using Report = std::pair<std::string, double>;

  void post(std::string_view stage, double fraction) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty() || waiting_.back().first != stage) waiting_.emplace_back(stage, 0);
    waiting_.back().second = fraction;
  }

  [[nodiscard]] std::vector<Report> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(waiting_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<Report> waiting_;
};

bool ends_soon(const std::future<void>& work) {
  const nb::gil_scoped_release released;
  return work.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
}

Workers open_workers(const std::string& backend, const std::string& devices, const std::string& budget) {
  Placement placement;
  backend_parameter(placement.backend).parse(backend);
  if (!devices.empty()) placement.devices = parse_devices(devices);
  if (!budget.empty()) placement.memory_budget = parse_byte_size(budget);
  std::optional<gpu::Crew> crew;
  Job(nullptr, nb::none()).run([&](Progress& /*progress*/) {
    try {
      crew.emplace(placement);
    } catch (const Error& error) {
      throw DeviceError(error.what());
    }
  });
  return {placement, std::move(crew).value()};  // NOLINT(bugprone-unchecked-optional-access): the job made it
}

std::string survey_text() { return text_of_json(project::json_of_devices(gpu::survey_devices().devices)); }

}  // namespace

const gpu::Crew& Job::crew() const {
  if (workers_ == nullptr) throw DeviceError("the job was given no device");
  return workers_->crew;
}

void Job::run(const std::function<void(Progress&)>& work) {
  const auto start = std::chrono::steady_clock::now();
  Reports reports;
  Progress progress([&reports](std::string_view stage, double fraction) { reports.post(stage, fraction); });
  const auto work_and_report = [&] {
    if (workers_ != nullptr) crew().device(0).forget_peak();
    work(progress);
    if (workers_ != nullptr) crew().device(0).synchronize();
    const project::JobFigures figures(workers_ != nullptr ? workers_->placement : Placement(),
                                      workers_ != nullptr ? &workers_->crew : nullptr, progress, start,
                                      notes);
    figures.add_to(summary);
    notes = figures.notes;
  };
  if (is_brief_ && listener_.is_none()) {
    const nb::gil_scoped_release released;
    work_and_report();
    return;
  }
  std::future<void> running = std::async(std::launch::async, work_and_report);
  try {
    for (bool has_ended = false; !has_ended;) {
      has_ended = ends_soon(running);
      if (is_abandoned_) PyErr_SetNone(PyExc_SystemExit);
      if (is_abandoned_ || PyErr_CheckSignals() != 0) throw nb::python_error();
      if (listener_.is_none()) continue;
      for (const auto& [stage, fraction] : reports.take()) listener_(stage, fraction);
    }
  } catch (...) {
    progress.cancel();
    const nb::gil_scoped_release released;
    running.wait();
    throw;
  }
  running.get();
}

void bind_jobs(nb::module_& module) {
  nb::class_<Workers>(module, "Workers")
      .def_static("open", &open_workers, nb::arg("backend"), nb::arg("devices"), nb::arg("budget"))
      .def_prop_ro("stream", [](const Workers& workers) { return workers.crew.device(0).stream_handle(); })
      .def("trim", [](const Workers& workers) {
        Job(nullptr, nb::none()).run([&](Progress& /*progress*/) { workers.crew.device(0).trim(); });
      });
  nb::class_<Job>(module, "Job")
      .def(nb::init<Workers*, nb::object, bool>(), nb::arg("workers").none(), nb::arg("listener").none(),
           nb::arg("is_brief"), nb::keep_alive<1, 2>())
      .def("abandon", &Job::abandon)
      .def_prop_ro("notes",
                   [](const Job& job) {
                     std::vector<nb::bytes> notes;
                     std::ranges::transform(job.notes, std::back_inserter(notes), bytes_of);
                     return notes;
                   })
      .def_prop_ro("summary", [](const Job& job) { return text_of_json(job.summary); });
  module.def("survey_devices", &survey_text, nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace urchin::python
