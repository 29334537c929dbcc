#include "app/cli/job_report.hpp"

#include <format>

#include "app/cli/summary.hpp"
#include "core/text.hpp"

namespace urchin::cli {

void JobReport::print() const {
  if (!workers.empty()) {
    print_line("back end", std::format("{}, on {}{}", name_of(workers.front().backend), workers.front().name,
                                       why_on_cpu.empty() ? "" : ", because " + why_on_cpu));
  }
  if (workers.size() > 1) {
    std::string numbers;
    for (const gpu::DeviceInfo& worker : workers)
      numbers += (numbers.empty() ? "" : ", ") + std::to_string(worker.index);
    print_line("workers", std::format("{}, on devices {}", workers.size(), numbers));
  }
  if (budget && !workers.empty())
    print_line("device memory", byte_size(peak_reserved_bytes) + " of " + byte_size(*budget));
  print_line("time", duration_text(milliseconds));
  for (const StageTime& stage : times) print_line("  " + stage.name, duration_text(stage.milliseconds));
  print_notes(notes);
}

}  // namespace urchin::cli
