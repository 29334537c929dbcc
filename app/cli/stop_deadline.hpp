#pragma once

// A cancelled job normally unwinds at its next check. One that is inside a library's long call, or waits for
// a pipe, reaches none, so half a second after the signal the process ends without it.

namespace urchin::cli {

/// Starts the thread that waits for `start_stop_deadline`. Later calls do nothing.
void watch_for_stop_deadline();

/// If the process still lives at the deadline, it dies of `signal`. Safe in a signal handler.
void start_stop_deadline(int signal) noexcept;

}  // namespace urchin::cli
