#pragma once

#include <mutex>

// Ending the process without unwinding it, for a job that does not stop when it is cancelled.

namespace urchin {

/// While the lock is held, `prepare_abrupt_end` waits. It is for what must not be left half done.
[[nodiscard]] std::unique_lock<std::mutex> hold_off_abrupt_end();

/// Waits for whoever holds it off, and removes the hidden files of the outputs that are being written.
/// The process must then end, since `hold_off_abrupt_end` never returns again.
void prepare_abrupt_end();

}  // namespace urchin
