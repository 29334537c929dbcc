#include "core/io/input_file.hpp"

#include <algorithm>

#include <fcntl.h>
#include <sys/stat.h>

#include "core/error.hpp"
#include "core/io/descriptor.hpp"
#include "core/memory.hpp"

namespace urchin {

RawVector<char> read_file(const std::filesystem::path& path, const Progress& progress) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer before it could be refused.
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) {
    throw FileError(path, "cannot be opened: " + system_cause());
  }
  if (S_ISDIR(status.st_mode)) throw FileError(path, "is a folder, not a file");
  if (!S_ISREG(status.st_mode)) throw FileError(path, "is not a regular file");

  const auto size = static_cast<std::size_t>(status.st_size);
  require_host_memory(size, 1, "reading the file");

  constexpr std::size_t piece = std::size_t{8} << 20U;
  RawVector<char> contents(size);
  for (std::size_t done = 0; done < size;) {
    progress.throw_if_cancelled();
    const ssize_t count = ::read(file.get(), &contents[done], std::min(piece, size - done));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw FileError(path, "cannot be read: " + system_cause());
    if (count == 0) throw FileError(path, "became shorter while it was being read");
    done += static_cast<std::size_t>(count);
  }
  return contents;
}

}  // namespace urchin
