#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/placement.hpp"
#include "core/progress.hpp"
#include "gpu/device.hpp"

namespace urchin::gpu {

struct Worker {
  std::size_t index;
  Device& device;
  const Progress& progress;  ///< Only says when to stop.
};

/// The workers of one job, each with a Device of its own. Those on one card share its memory: a job
/// that uses them all takes `room()` of each, and one that uses a single worker may take all that its device
/// has.
class Crew {
 public:
  /// Throws when a device that is asked for cannot be used.
  explicit Crew(const Placement& placement);

  [[nodiscard]] std::size_t size() const { return devices_.size(); }
  [[nodiscard]] Device& device(std::size_t worker) const { return *devices_.at(worker); }
  [[nodiscard]] Backend backend() const { return device(0).backend(); }
  [[nodiscard]] std::optional<std::size_t> budget() const { return budget_; }
  [[nodiscard]] bool has_budget() const { return budget_.has_value(); }

  /// The memory that every worker can still count on.
  [[nodiscard]] std::size_t room() const;
  /// Throws OutOfMemory, with both figures: `what` needs at least so many bytes of each worker.
  [[noreturn]] void refuse(const std::string& what, std::size_t bytes) const;

  /// The most that has been held on any one device, and taken from the system for that.
  [[nodiscard]] std::size_t peak_bytes() const;
  [[nodiscard]] std::size_t peak_reserved_bytes() const;

  /// Calls `work(worker, task)` for each of the tasks, on a thread for each worker. Task t always goes to
  /// worker t % size(). The first failure stops the others, and is thrown here.
  void share(std::size_t tasks, const Progress& progress, Report report,
             const std::function<void(const Worker&, std::size_t)>& work) const;

 private:
  /// The largest sum of `measure` over the workers of one device.
  [[nodiscard]] std::size_t most_on_a_device(const std::function<std::size_t(const Device&)>& measure) const;

  std::vector<std::shared_ptr<Device>> devices_;
  std::vector<std::size_t> shares_;  ///< By worker, in bytes.
  std::optional<std::size_t> budget_;
};

}  // namespace urchin::gpu
