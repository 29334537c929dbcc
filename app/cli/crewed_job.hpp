#pragma once

#include <future>
#include <optional>

#include "app/cli/job_report.hpp"
#include "app/cli/terminal_job.hpp"

namespace urchin::cli {

/// A terminal job whose devices start while it reads its input.
class CrewedJob {
 public:
  /// Without `uses_device`, none is started.
  explicit CrewedJob(const Placement& placement, bool uses_device = true) : placement_(placement) {
    if (uses_device) opening_ = std::async(std::launch::async, [placement] { return gpu::Crew(placement); });
  }

  [[nodiscard]] Progress& progress() { return job_.progress(); }

  /// The first call waits, as a stage of its own, so it may not come within another.
  [[nodiscard]] const gpu::Crew& crew() {
    if (!crew_) crew_ = progress().stage("device", [this] { return opening_.get(); });
    return *crew_;
  }

  void erase_bar() { job_.erase_bar(); }

  /// Clears the terminal for the summary.
  [[nodiscard]] JobReport finish(Notes notes) {
    const gpu::Crew* const workers = crew_ || opening_.valid() ? &crew() : nullptr;
    job_.erase_bar();
    return {placement_, workers, progress(), start_, std::move(notes)};
  }

 private:
  Placement placement_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  TerminalJob job_;
  std::future<gpu::Crew> opening_;
  std::optional<gpu::Crew> crew_;
};

}  // namespace urchin::cli
