#include "core/memory.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>

#include <malloc.h>
#include <sys/mman.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace urchin {
namespace {

/// The least limit of this process's control groups, past which the system would kill it without a word.
std::size_t allowance() {
  std::ifstream groups("/proc/self/cgroup");
  std::size_t least = SIZE_MAX;
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      std::size_t limit = 0;
      if (std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> limit) least = std::min(least, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

/// The process's pages that are in memory and belong to no file. Zero where the system does not tell.
std::size_t held_memory() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::size_t of_files = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> of_files;
  return (resident - std::min(resident, of_files)) * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

}  // namespace

std::size_t physical_memory() {
  static const std::size_t bytes =
      std::min(static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)), allowance());
  return bytes;
}

std::size_t spare_memory() { return physical_memory() - std::min(physical_memory(), held_memory()); }

// getrusage would count what the program that started this one held.
std::size_t peak_resident_memory() {
  std::ifstream status("/proc/self/status");
  std::size_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return 1024 * kibibytes;
}

void require_host_memory(std::size_t count, std::size_t size, const std::string& what) {
  if (size == 0 || count <= spare_memory() / size) return;
  ::malloc_trim(0);  // freed blocks that the allocator keeps would pass for held
  const std::size_t spare = spare_memory();
  if (count <= spare / size) return;
  const std::size_t bytes = count <= SIZE_MAX / size ? count * size : SIZE_MAX;
  throw OutOfMemory(what + " would take " + byte_size(bytes) + " of memory, and this computer has " +
                    byte_size(physical_memory()) + ", of which Urchin already holds " +
                    byte_size(physical_memory() - spare));
}

void prefer_huge_pages(void* block, std::size_t bytes) noexcept {
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  // It is only advice, so a system without them may refuse.
  if (std::align(huge_page, huge_page, block, bytes) != nullptr)
    ::madvise(block, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

void copy_in_parallel(void* target, const void* source, std::size_t bytes) {
  constexpr std::size_t piece = std::size_t{1} << 19U;
  // A thread that waits for the last pieces would otherwise take up its caller's other tasks, which may need
  // a lock that it holds.
  tbb::this_task_arena::isolate([=] {
    tbb::parallel_for(std::size_t{0}, bytes, piece, [=](std::size_t first) {
      std::memcpy(static_cast<std::byte*>(target) + first, static_cast<const std::byte*>(source) + first,
                  std::min(piece, bytes - first));
    });
  });
}

}  // namespace urchin
