#pragma once

#include <algorithm>
#include <cstddef>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/progress.hpp"

namespace urchin::print {

/// Calls `work(line)` on all cores, a few lines at a time, and reports progress between from the job's
/// thread.
template <class Work>
void for_each_line(std::size_t count, const Progress& progress, const Work& work) {
  const auto batch = 2 * static_cast<std::size_t>(std::min(tbb::this_task_arena::max_concurrency(), 16));
  for (std::size_t first = 0; first < count; first += batch) {
    progress.advance(first, count);
    tbb::parallel_for(first, std::min(first + batch, count), [&](std::size_t line) {
      progress.throw_if_cancelled();
      work(line);
    });
  }
}

}  // namespace urchin::print
