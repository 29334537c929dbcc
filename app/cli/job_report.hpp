#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "core/notes.hpp"
#include "gpu/crew.hpp"

namespace urchin::cli {

/// The end of a job's summary: where it ran, and what that took.
class JobReport {
 public:
  JobReport() = default;
  /// `crew` is null for a job that used no device.
  JobReport(const Placement& placement, const gpu::Crew* crew, const Progress& progress,
            std::chrono::steady_clock::time_point start, Notes notes);

  void add_to(nlohmann::ordered_json& summary) const;
  void print() const;

 private:
  std::vector<gpu::DeviceInfo> workers_;
  bool passed_over_cuda_ = false;
  std::optional<std::size_t> budget_;
  std::size_t peak_bytes_ = 0;
  std::size_t peak_reserved_bytes_ = 0;
  std::vector<StageTime> times_;
  double milliseconds_ = 0;
  Notes notes_;
};

}  // namespace urchin::cli
