#include "app/cli/stop_deadline.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <string>
#include <thread>

#include <poll.h>
#include <semaphore.h>
#include <unistd.h>

#include "core/abrupt_end.hpp"

namespace urchin::cli {
namespace {

/// A POSIX semaphore, since a signal handler may use nothing of C++'s to wake a thread.
sem_t deadline_started;
std::atomic<int> fatal_signal = 0;

/// Not through std::cerr, whose lock the job may hold, and not if standard error is a full pipe.
void say_interrupted() {
  const std::string message = std::string(::isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "") +
                              "urchin-cli: interrupted; no file was left half written\n";
  pollfd errors{.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  if (::poll(&errors, 1, 0) != 1 || errors.revents != POLLOUT) return;
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
}

void end_at_deadline() {
  while (::sem_wait(&deadline_started) != 0) {
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  prepare_abrupt_end();
  say_interrupted();
  static_cast<void>(std::signal(fatal_signal, SIG_DFL));
  static_cast<void>(std::raise(fatal_signal));
  std::_Exit(128 + fatal_signal);  // a container's first process does not die of its own signals
}

}  // namespace

void watch_for_stop_deadline() {
  static std::once_flag started;
  std::call_once(started, [] {
    ::sem_init(&deadline_started, 0, 0);
    std::thread(end_at_deadline).detach();
  });
}

void start_stop_deadline(int signal) noexcept {
  fatal_signal = signal;
  ::sem_post(&deadline_started);
}

}  // namespace urchin::cli
