#include "gpu/project/job_figures.hpp"

#include <algorithm>
#include <utility>

namespace urchin::project {

JobFigures::JobFigures(const Placement& placement, const gpu::Crew* crew, const Progress& progress,
                       std::chrono::steady_clock::time_point start, Notes job_notes)
    : budget(placement.memory_budget), milliseconds(milliseconds_since(start)), notes(std::move(job_notes)) {
  if (crew != nullptr) {
    if (placement.backend == BackendChoice::automatic && crew->backend() == gpu::Backend::cpu) {
      const std::string& why_no_card = crew->device(0).info().why_no_card;
      why_on_cpu = why_no_card.empty() ? gpu::survey_devices().why_no_cuda : why_no_card;
      // Only on a computer that has a card is the CPU a surprise.
      if (!why_no_card.empty()) notes.push_back("The job ran on the CPU, because " + why_no_card + '.');
    }
    peak_bytes = crew->peak_bytes();
    peak_reserved_bytes = crew->peak_reserved_bytes();
    for (std::size_t worker = 0; worker < crew->size(); ++worker)
      workers.push_back(crew->device(worker).info());
  }
  for (const StageTime& stage : progress.times()) {
    const auto earlier = std::ranges::find(times, stage.name, &StageTime::name);
    if (earlier == times.end()) {
      times.push_back(stage);
    } else {
      earlier->milliseconds += stage.milliseconds;
    }
  }
}

void JobFigures::add_to(Json& summary) const {
  if (!workers.empty()) {
    summary["backend"] = name_of(workers.front().backend);
    summary["device"] = workers.front().name;
    for (const gpu::DeviceInfo& worker : workers) summary["devices"].push_back(worker.index);
    summary["memory_budget"] = budget ? Json(*budget) : nullptr;
    summary["peak_device_bytes"] = peak_bytes;
    summary["peak_reserved_bytes"] = peak_reserved_bytes;
  }
  for (const StageTime& stage : times) summary["stage_ms"][stage.name] = stage.milliseconds;
  summary["total_ms"] = milliseconds;
  summary["notes"] = notes;
}

Json json_of_devices(const std::vector<gpu::DeviceInfo>& devices) {
  Json list = Json::array();
  for (const gpu::DeviceInfo& device : devices) {
    list.push_back({{"backend", name_of(device.backend)},
                    {"index", device.index},
                    {"name", device.name},
                    {"memory_bytes", device.memory},
                    {"obstacle", device.obstacle.empty() ? Json() : Json(device.obstacle)}});
  }
  return list;
}

}  // namespace urchin::project
