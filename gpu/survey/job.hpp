#pragma once

#include <functional>
#include <span>

#include "gpu/project/tiled_work.hpp"
#include "gpu/survey/request.hpp"

// An operation on files of any size and number. Its tasks pass their results through a folder, so they can
// run on any machine that sees it, and a job that was killed goes on where it was.

namespace urchin::survey {

/// Has `run_task` called for each of those tasks, wherever it likes, and returns when all are done.
using Scheduler = std::function<void(const std::filesystem::path& scratch, std::string_view pass,
                                     std::span<const std::size_t> tasks, const Progress&)>;

/// Where a job runs, and where it keeps its scratch.
struct Setting {
  std::filesystem::path destination;  ///< The folder of the outputs, or the only one.
  std::filesystem::path scratch{};    ///< Empty for in or beside that.
  std::optional<std::size_t> budget{};
  const gpu::Crew* crew = nullptr;  ///< Null with a scheduler, and for an operation that needs no device.
  Scheduler scheduler{};
};

struct FileOutcome {
  File file;
  project::RowTotals rows{};  ///< If none is written, neither is the file.
  std::string failure{};
  Notes notes{};
  std::array<std::size_t, 3> source_columns{};
};

struct Outcome : project::TiledReport {
  std::vector<FileOutcome> files;  ///< Without the reference's.
  std::size_t resumed_tasks = 0;   ///< Those that an earlier run had done.

  [[nodiscard]] std::size_t failures() const;
  /// For each file: its names and its rows, and then the figures that all share; or its input and the error.
  /// `figures` are the job's, and their notes come after the file's own.
  [[nodiscard]] project::Json summaries(const project::Json& figures) const;
};

/// A file that fails does not stop the others; it throws if none could be done. The scratch stays only if the
/// job is cancelled, or a device or the scheduler fails, as a DeviceError says.
[[nodiscard]] Outcome run(Request request, const Setting& setting, Progress& progress);

/// Does nothing for a task that is done. `crew` is called only if the task needs a device.
void run_task(const std::filesystem::path& scratch, std::string_view pass, std::size_t task,
              const std::function<const gpu::Crew&()>& crew, Progress& progress);

/// Whether a request of one input is too large to be done in memory, and can be done in pieces. `crew` is
/// called only if that may turn on the devices.
[[nodiscard]] bool needs_tiles(const Request& request, std::optional<std::size_t> budget,
                               const std::function<const gpu::Crew&()>& crew);

}  // namespace urchin::survey
