#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace urchin {

struct StageTime {
  std::string name;
  double milliseconds = 0;
};

/// A job's line to whoever started it: stages and their progress go out, cancellation comes in.
/// Only `cancel` and `cancelled` may be called from other threads than the job's.
class Progress {
 public:
  /// Called on the job's thread, with the share of the stage that is done.
  using Listener = std::function<void(std::string_view stage, double fraction)>;

  explicit Progress(Listener listener = {});

  /// Runs `work` as a named, timed stage and returns what it returns. Stages do not nest.
  template <class Work>
  decltype(auto) stage(std::string_view name, const Work& work) {
    const Stage running(*this, name);
    return work();
  }

  /// Reports on the running stage. Throws Cancelled once the job has been cancelled.
  void advance(std::size_t done, std::size_t total) const;
  void throw_if_cancelled() const;

  /// Safe in a signal handler.
  void cancel() noexcept { cancelled_ = true; }
  [[nodiscard]] bool cancelled() const noexcept { return cancelled_; }

  [[nodiscard]] const std::vector<StageTime>& times() const { return times_; }

 private:
  class Stage {
   public:
    Stage(Progress& progress, std::string_view name);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

   private:
    Progress& progress_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  };

  Listener listener_;
  std::vector<StageTime> times_;
  std::atomic<bool> cancelled_ = false;
};

[[nodiscard]] double milliseconds_since(std::chrono::steady_clock::time_point start);

}  // namespace urchin
