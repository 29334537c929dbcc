#include "core/io/input_file.hpp"

#include <algorithm>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include "core/error.hpp"
#include "core/io/standard_stream.hpp"
#include "core/memory.hpp"

namespace urchin {
namespace {

RawVector<char> read_standard_input(const Progress& progress) {
  constexpr std::size_t piece = std::size_t{1} << 20U;
  constexpr int patience_ms = 100;
  RawVector<char> contents;
  for (pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};;) {
    progress.throw_if_cancelled();
    if (::poll(&input, 1, patience_ms) <= 0) continue;
    const std::size_t done = contents.size();
    if (done + piece > contents.capacity())
      require_host_memory(2 * done + piece, 1, "reading standard input");
    contents.resize(done + piece);
    const ssize_t count = ::read(STDIN_FILENO, &contents[done], piece);
    if (count < 0 && errno != EINTR && errno != EAGAIN)
      throw FileError(standard_stream, "cannot be read: " + system_cause());
    contents.resize(done + static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    if (contents.empty() && count == 0)
      throw FileError(standard_stream, "standard input is empty, or has been read already");
    if (count == 0) return contents;
  }
}

}  // namespace

// Without O_NONBLOCK, opening a pipe would wait for a writer before it could be refused.
InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (!file_.is_open() || ::fstat(file_.get(), &status) != 0) {
    throw FileError(path_, "cannot be opened: " + system_cause());
  }
  if (S_ISDIR(status.st_mode)) throw FileError(path_, "is a folder, not a file");
  if (!S_ISREG(status.st_mode)) throw FileError(path_, "is not a regular file");
  size_ = static_cast<std::size_t>(status.st_size);
}

void InputFile::read(std::size_t offset, std::span<char> target) const {
  for (std::size_t done = 0; done < target.size();) {
    const ssize_t count =
        ::pread(file_.get(), &target[done], target.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw FileError(path_, "cannot be read: " + system_cause());
    if (count == 0) throw FileError(path_, "became shorter while it was being read");
    done += static_cast<std::size_t>(count);
  }
}

RawVector<char> read_file(const std::filesystem::path& path, const Progress& progress) {
  if (is_standard_stream(path)) return read_standard_input(progress);
  const InputFile file(path);
  require_host_memory(file.size(), 1, "reading the file");

  constexpr std::size_t piece = std::size_t{8} << 20U;
  RawVector<char> contents(file.size());
  for (std::size_t done = 0; done < file.size(); done += piece) {
    progress.throw_if_cancelled();
    file.read(done, {&contents[done], std::min(piece, file.size() - done)});
  }
  return contents;
}

}  // namespace urchin
