#include "core/progress.hpp"

#include <utility>

#include "core/error.hpp"

namespace urchin {

Progress::Progress(Listener listener) : listener_(std::move(listener)) {}

void Progress::advance(std::size_t done, std::size_t total) const {
  if (listener_ && !times_.empty()) {
    listener_(times_.back().name, total == 0 ? 1.0 : static_cast<double>(done) / static_cast<double>(total));
  }
  throw_if_cancelled();
}

void Progress::throw_if_cancelled() const {
  if (cancelled()) throw Cancelled();
}

Progress::Stage::Stage(Progress& progress, std::string_view name) : progress_(progress) {
  progress_.times_.push_back({.name = std::string(name)});
  progress_.advance(0, 1);
}

Progress::Stage::~Stage() { progress_.times_.back().milliseconds = milliseconds_since(start_); }

double milliseconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace urchin
