#include "app/cli/terminal_job.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <format>
#include <iostream>

#include <unistd.h>

#include "app/cli/stop_deadline.hpp"

namespace urchin::cli {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

std::atomic<Progress*> running = nullptr;
std::atomic<int> received = 0;

void on_signal(int signal) {
  received = signal;
  if (Progress* const progress = running) progress->cancel();
  start_stop_deadline(signal);
}

/// A signal that the caller ignores, as nohup does, stays ignored.
void handle_stop_signals(void (*handler)(int)) {
  for (const int signal : stop_signals) {
    if (std::signal(signal, handler) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
  }
}

}  // namespace

TerminalJob::TerminalJob()
    : progress_([this, visible = ::isatty(STDERR_FILENO) != 0](std::string_view stage, double fraction) {
        if (visible) draw_bar(stage, fraction);
      }) {
  running = &progress_;
  if (received != 0) progress_.cancel();  // it came as an earlier job of a batch ended
  watch_for_stop_deadline();
  handle_stop_signals(on_signal);
  // Passing a file size limit is then an error of `write`, after which the temporary file is removed.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

TerminalJob::~TerminalJob() {
  handle_stop_signals(SIG_DFL);
  running = nullptr;
  erase_bar();
}

void TerminalJob::draw_bar(std::string_view stage, double fraction) {
  if (stage == drawn_stage_ && milliseconds_since(drawn_at_) < 50) return;
  drawn_stage_ = stage;
  drawn_at_ = std::chrono::steady_clock::now();
  constexpr std::size_t width = 30;
  const auto filled = static_cast<std::size_t>(fraction * width);
  std::cerr << std::format("\r{:<11}[{:<{}}] {:3.0f}%", stage, std::string(filled, '#'), width,
                           100 * fraction);
}

void TerminalJob::erase_bar() {
  if (!drawn_stage_.empty()) std::cerr << "\r\033[K";
  drawn_stage_.clear();
}

void TerminalJob::end_by_signal() {
  if (received != 0) static_cast<void>(std::raise(received));
}

}  // namespace urchin::cli
