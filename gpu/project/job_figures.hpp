#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "core/notes.hpp"
#include "core/project/json_text.hpp"
#include "gpu/crew.hpp"

namespace urchin::project {

/// The end of a job's summary: where it ran, and what that took.
struct JobFigures {
  std::vector<gpu::DeviceInfo> workers;
  std::string why_on_cpu;  ///< Empty on a card, and if the CPU was asked for.
  std::optional<std::size_t> budget;
  std::size_t peak_bytes = 0;
  std::size_t peak_reserved_bytes = 0;
  std::vector<StageTime> times;
  double milliseconds = 0;
  Notes notes;

  JobFigures() = default;
  /// `crew` is null for a job that used no device.
  JobFigures(const Placement& placement, const gpu::Crew* crew, const Progress& progress,
             std::chrono::steady_clock::time_point start, Notes job_notes);

  void add_to(Json& summary) const;
};

/// As `urchin-cli devices` and the Python module list them.
[[nodiscard]] Json json_of_devices(const std::vector<gpu::DeviceInfo>& devices);

}  // namespace urchin::project
