#include "gpu/crew.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin::gpu {

Crew::Crew(const Placement& placement) : budget_(placement.memory_budget) {
  if (placement.devices.empty()) devices_.push_back(open_device(placement.backend));
  for (const int index : placement.devices) devices_.push_back(open_device(placement.backend, index));
  for (const auto& device : devices_) {
    const auto sharers = static_cast<std::size_t>(
        std::max<std::ptrdiff_t>(std::ranges::count(placement.devices, device->info().index), 1));
    std::size_t& share = shares_.emplace_back(SIZE_MAX);
    if (!budget_ && sharers == 1) continue;
    const std::size_t allowed = std::min(device->room(), budget_.value_or(SIZE_MAX));
    // On a card, an eighth is left for the driver and for the allocator's padding.
    const std::size_t limit = backend() == Backend::cuda ? allowed / 8 * 7 : allowed;
    device->limit_memory(limit);
    share = limit / sharers;
  }
}

std::size_t Crew::room() const {
  std::size_t least = SIZE_MAX;
  for (std::size_t worker = 0; worker < size(); ++worker) {
    const std::size_t share = shares_[worker];
    least = std::min({least, device(worker).room(), share - std::min(share, device(worker).bytes_in_use())});
  }
  return least;
}

void Crew::refuse(const std::string& what, std::size_t bytes) const {
  const std::string source =
      budget_ ? "a budget of " + byte_size(*budget_) + " on " + device(0).info().name : device(0).info().name;
  const std::size_t left = room();
  const auto size_text = [&](std::size_t figure) {
    return byte_size(bytes) == byte_size(left) ? counted(figure, "byte") : byte_size(figure);
  };
  throw OutOfMemory(what + " needs at least " + size_text(bytes) + " of memory, and " + source + " leaves " +
                    size_text(left) + (size() > 1 ? " for each worker" : ""));
}

std::size_t Crew::most_on_a_device(const std::function<std::size_t(const Device&)>& measure) const {
  std::map<int, std::size_t> sums;
  std::size_t most = 0;
  for (const auto& device : devices_) most = std::max(most, sums[device->info().index] += measure(*device));
  return most;
}

std::size_t Crew::peak_bytes() const { return most_on_a_device(&Device::peak_bytes); }
std::size_t Crew::peak_reserved_bytes() const { return most_on_a_device(&Device::peak_reserved_bytes); }

void Crew::share(std::size_t tasks, const Progress& progress, Report report,
                 const std::function<void(const Worker&, std::size_t)>& work) const {
  Progress stop;
  std::atomic<std::size_t> done = 0;
  std::vector<std::exception_ptr> failures(size());
  const auto run = [&](std::size_t index) {
    try {
      for (std::size_t task = index; task < tasks; task += size(), ++done) {
        stop.throw_if_cancelled();
        work({index, device(index), stop}, task);
        device(index).synchronize();
      }
    } catch (const Cancelled&) {
      return;  // whoever asked for that throws
    } catch (...) {
      failures[index] = std::current_exception();
      stop.cancel();
    }
  };
  std::vector<std::future<void>> threads;
  try {
    for (std::size_t index = 0; index < std::min(size(), tasks); ++index)
      threads.push_back(std::async(std::launch::async, run, index));
    for (const auto& thread : threads) {
      while (thread.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout)
        report == Report::progress ? progress.advance(done, tasks) : progress.throw_if_cancelled();
    }
  } catch (...) {
    stop.cancel();
    throw;
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  progress.throw_if_cancelled();
}

}  // namespace urchin::gpu
