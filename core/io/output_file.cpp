#include "core/io/output_file.hpp"

#include <random>

#include <fcntl.h>
#include <sys/stat.h>

#include "core/error.hpp"

namespace urchin {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)), target_(path_) {
  struct stat existing{};
  replaces_ = ::stat(path_.c_str(), &existing) == 0;
  if (replaces_) {
    if (S_ISDIR(existing.st_mode)) throw FileError(path_, "is a folder, not a file");
    if (!S_ISREG(existing.st_mode)) throw FileError(path_, "is not a regular file");
    if (::access(path_.c_str(), W_OK) != 0) fail();
    target_ = std::filesystem::canonical(path_);
  } else if (errno != ENOENT || !path_.has_filename()) {
    fail();
  }

  std::random_device random;
  temporary_ =
      target_.parent_path() / (".urchin-" + std::to_string(random()) + std::to_string(random()) + ".tmp");
  const mode_t mode = replaces_ ? existing.st_mode & 0777U : 0666U;
  file_ = Descriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file_.is_open()) fail();
  // This undoes the umask. It fails only on file systems that have no permissions to keep.
  if (replaces_) ::fchmod(file_.get(), mode);
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!file_.write(bytes)) fail();
}

void OutputFile::commit() {
  // An old file gives way only to data that would survive a power cut. A new one need not wait.
  if (replaces_ && ::fdatasync(file_.get()) != 0) fail();
  if (!file_.close() || ::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const { throw FileError(path_, "cannot be written: " + system_cause()); }

void require_apart(const std::filesystem::path& output, const std::filesystem::path& input) {
  std::error_code absent;
  if (std::filesystem::equivalent(output, input, absent))
    throw FileError(output, "the output would replace an input");
}

}  // namespace urchin
