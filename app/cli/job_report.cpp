#include "app/cli/job_report.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include <nlohmann/json.hpp>

#include "app/cli/summary.hpp"
#include "core/text.hpp"

namespace urchin::cli {

JobReport::JobReport(const Placement& placement, const gpu::Crew* crew, const Progress& progress,
                     std::chrono::steady_clock::time_point start, Notes notes)
    : budget_(placement.memory_budget), milliseconds_(milliseconds_since(start)), notes_(std::move(notes)) {
  if (crew != nullptr) {
    if (placement.backend == BackendChoice::automatic && crew->backend() == gpu::Backend::cpu) {
      const std::string& why_no_card = crew->device(0).info().why_no_card;
      why_on_cpu_ = why_no_card.empty() ? gpu::survey_devices().why_no_cuda : why_no_card;
      // Only on a computer that has a card is the CPU a surprise.
      if (!why_no_card.empty()) notes_.push_back("The job ran on the CPU, because " + why_no_card + '.');
    }
    peak_bytes_ = crew->peak_bytes();
    peak_reserved_bytes_ = crew->peak_reserved_bytes();
    for (std::size_t worker = 0; worker < crew->size(); ++worker)
      workers_.push_back(crew->device(worker).info());
  }
  for (const StageTime& stage : progress.times()) {
    const auto earlier = std::ranges::find(times_, stage.name, &StageTime::name);
    if (earlier == times_.end()) {
      times_.push_back(stage);
    } else {
      earlier->milliseconds += stage.milliseconds;
    }
  }
}

void JobReport::add_to(nlohmann::ordered_json& summary) const {
  if (!workers_.empty()) {
    summary["backend"] = name_of(workers_.front().backend);
    summary["device"] = workers_.front().name;
    for (const gpu::DeviceInfo& worker : workers_) summary["devices"].push_back(worker.index);
    summary["memory_budget"] = budget_ ? nlohmann::ordered_json(*budget_) : nullptr;
    summary["peak_device_bytes"] = peak_bytes_;
    summary["peak_reserved_bytes"] = peak_reserved_bytes_;
  }
  for (const StageTime& stage : times_) summary["stage_ms"][stage.name] = stage.milliseconds;
  summary["total_ms"] = milliseconds_;
  summary["notes"] = notes_;
}

void JobReport::print() const {
  if (!workers_.empty()) {
    print_line("back end",
               std::format("{}, on {}{}", name_of(workers_.front().backend), workers_.front().name,
                           why_on_cpu_.empty() ? "" : ", because " + why_on_cpu_));
  }
  if (workers_.size() > 1) {
    std::string numbers;
    for (const gpu::DeviceInfo& worker : workers_)
      numbers += (numbers.empty() ? "" : ", ") + std::to_string(worker.index);
    print_line("workers", std::format("{}, on devices {}", workers_.size(), numbers));
  }
  if (budget_) print_line("device memory", byte_size(peak_reserved_bytes_) + " of " + byte_size(*budget_));
  print_line("time", duration_text(milliseconds_));
  for (const StageTime& stage : times_) print_line("  " + stage.name, duration_text(stage.milliseconds));
  print_notes(notes_);
}

}  // namespace urchin::cli
