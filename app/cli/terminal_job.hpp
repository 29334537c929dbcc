#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "core/progress.hpp"

namespace urchin::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGHUP cancel its Progress, which is drawn as a bar if
/// standard error is a terminal. A job that does not stop is ended at a deadline. There is one at a time.
class TerminalJob {
 public:
  TerminalJob();
  TerminalJob(const TerminalJob&) = delete;
  TerminalJob& operator=(const TerminalJob&) = delete;
  ~TerminalJob();

  [[nodiscard]] Progress& progress() { return progress_; }
  void erase_bar();

  /// Dies of the signal that came during a job, if any, so that a shell loop around the program stops too.
  static void end_by_signal();

 private:
  void draw_bar(std::string_view stage, double fraction);

  Progress progress_;
  std::string drawn_stage_;
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace urchin::cli
