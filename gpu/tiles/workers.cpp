#include "gpu/tiles/workers.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <deque>
#include <future>

#include <tbb/task_arena.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/tiles/thresholds.hpp"

namespace urchin::tiles {

std::vector<std::size_t> tasks_left(const Pass& pass, const Scratch& scratch) {
  std::vector<std::size_t> left;
  for (std::size_t task = 0, tasks = pass.tasks(); task < tasks; ++task) {
    if (!scratch.has(entry_name(pass.name, task))) left.push_back(task);
  }
  return left;
}

Workers::Workers(const gpu::Crew* crew) : crew_(crew) {
  for (std::size_t worker = 0; crew != nullptr && worker < crew->size(); ++worker) {
    gpu::Device& device = crew->device(worker);
    if (std::ranges::any_of(idle_, [&](const gpu::Device* other) { return other->shares_memory(device); }))
      continue;
    device.expect_long_copies();
    room_ = idle_.empty() ? device.room() : std::min(room_, device.room());
    idle_.push_back(&device);
  }
  devices_ = idle_.size();
  idle_.push_back(host_.get());
}

Workers::Lease Workers::lease(std::size_t bytes) {
  const bool fits = devices_ > 0 && bytes <= room_;
  if (!fits) host_->require_memory(bytes);
  std::unique_lock lock(mutex_);
  auto place = idle_.end();
  returned_.wait(lock, [&] {
    place = std::ranges::find_if(idle_,
                                 [&](const gpu::Device* device) { return (device != host_.get()) == fits; });
    return place != idle_.end();
  });
  gpu::Device& device = **place;
  idle_.erase(place);
  return {*this, device};
}

Workers::Lease::~Lease() {
  const std::scoped_lock lock(workers_.mutex_);
  workers_.idle_.push_back(&device_);  // there is room from before
  workers_.returned_.notify_all();
}

void Workers::run(const Pass& pass, const Scratch& scratch, Progress& progress) const {
  // Each task uses all cores where it can. More at a time only keep those busy while others wait for the
  // disk.
  const auto spare = static_cast<std::size_t>(std::clamp(tbb::this_task_arena::max_concurrency() / 4, 1, 3));
  progress.stage(pass.name, [&] {
    const std::vector<std::size_t> left = tasks_left(pass, scratch);
    std::deque<Progress> stops(std::min(left.size(), spare + (pass.uses_device ? devices_ : 1)));
    const auto stop_all = [&stops] { std::ranges::for_each(stops, &Progress::cancel); };
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    const auto work = [&](Progress& stop) {
      try {
        for (std::size_t index = next++; index < left.size(); index = next++, ++done) {
          stop.throw_if_cancelled();
          pass.run(left[index], stop);
        }
      } catch (const Cancelled&) {
        return;  // whoever asked for that throws
      } catch (...) {
        stop_all();
        throw;
      }
    };
    std::vector<std::future<void>> threads;
    try {
      for (Progress& stop : stops) threads.push_back(std::async(std::launch::async, work, std::ref(stop)));
      for (std::future<void>& thread : threads) {
        while (thread.wait_for(std::chrono::milliseconds(5)) == std::future_status::timeout)
          progress.advance(done, left.size());
        thread.get();
      }
    } catch (...) {
      stop_all();
      throw;
    }
    progress.throw_if_cancelled();
  });
}

std::size_t tile_capacity(std::size_t point_bytes, std::optional<std::size_t> budget, const gpu::Crew* crew) {
  const std::size_t wanted = budget ? *budget / 8 * 7 : SIZE_MAX;  // what a card gives of a budget
  std::size_t room = wanted;
  for (std::size_t worker = 0; crew != nullptr && worker < crew->size(); ++worker) {
    // What is free changes from run to run, and the tiles should not. The CPU also holds what is read and
    // written.
    const std::size_t free = crew->device(worker).room();
    if (free < wanted)
      room = std::min(room, std::bit_floor(crew->backend() == gpu::Backend::cpu ? free / 2 : free));
  }
  constexpr std::size_t fixed = std::size_t{1} << 16U;
  if (const std::size_t least = fixed + least_tile_points * point_bytes; room < least) {
    const bool is_budget = budget && room == wanted;
    throw OutOfMemory("the smallest tile of this cloud needs at least " + byte_size(least) +
                      " of memory, and " + (is_budget ? "a budget of " + byte_size(*budget) : "the device") +
                      " leaves " + byte_size(room) + " for it");
  }
  return std::min((room - fixed) / point_bytes, most_tile_points);
}

}  // namespace urchin::tiles
