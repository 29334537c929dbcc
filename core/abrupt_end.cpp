#include "core/abrupt_end.hpp"

#include <filesystem>

#include <fcntl.h>

namespace urchin {
namespace {

constinit std::mutex end_of_process;

/// An OutputFile has such a name only on a file system without nameless files.
bool is_hidden_output(const std::filesystem::path& path, int descriptor) {
  return path.filename().string().starts_with(".urchin-") && path.extension() == ".tmp" &&
         (::fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
}

}  // namespace

std::unique_lock<std::mutex> hold_off_abrupt_end() { return std::unique_lock(end_of_process); }

void prepare_abrupt_end() {
  namespace fs = std::filesystem;
  end_of_process.lock();
  std::error_code ignored;  // other threads may close files meanwhile, and no one is left to tell
  for (fs::directory_iterator entry("/proc/self/fd", ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    const fs::path file = fs::read_symlink(entry->path(), ignored);
    if (is_hidden_output(file, std::stoi(entry->path().filename()))) fs::remove(file, ignored);
  }
}

}  // namespace urchin
