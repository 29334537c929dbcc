#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "app/python/native/bindings.hpp"
#include "core/notes.hpp"
#include "gpu/crew.hpp"

namespace urchin::python {

/// Open devices, which serve one job after another.
struct Workers {
  Placement placement;
  gpu::Crew crew;
};

/// One call from Python.
class Job {
 public:
  /// `workers` is null for work that needs no device, and `listener` may be None.
  Job(Workers* workers, nb::object listener, bool is_brief = false)
      : workers_(workers), listener_(std::move(listener)), is_brief_(is_brief) {}

  /// Does the work on a thread of its own, so that this one can heed signals and call the listener. An
  /// exception from either cancels the work, and comes out here once that has stopped. Brief work with no
  /// listener is done on this thread, since starting another would take a good part of its time.
  void run(const std::function<void(Progress&)>& work);

  /// Makes a running job stop, and raise SystemExit. The GIL guards this.
  void abandon() { is_abandoned_ = true; }

  [[nodiscard]] const gpu::Crew& crew() const;
  [[nodiscard]] bool has_card() const {
    return workers_ != nullptr && crew().backend() == gpu::Backend::cuda;
  }

  /// For the work to fill, as the command line fills its JSON. Each run adds its figures and its notes.
  project::Json summary = project::Json::object();
  Notes notes;

 private:
  Workers* workers_;
  nb::object listener_;
  bool is_brief_;
  bool is_abandoned_ = false;
};

}  // namespace urchin::python
