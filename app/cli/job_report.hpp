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
  [[nodiscard]] const Notes& notes() const { return notes_; }

 private:
  std::vector<gpu::DeviceInfo> workers_;
  std::string why_on_cpu_;  ///< Empty on a card, and if the CPU was asked for.
  std::optional<std::size_t> budget_;
  std::size_t peak_bytes_ = 0;
  std::size_t peak_reserved_bytes_ = 0;
  std::vector<StageTime> times_;
  double milliseconds_ = 0;
  Notes notes_;
};

}  // namespace urchin::cli
