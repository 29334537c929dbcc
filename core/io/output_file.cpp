#include "core/io/output_file.hpp"

#include <random>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "core/abrupt_end.hpp"
#include "core/error.hpp"
#include "core/io/standard_stream.hpp"

namespace urchin {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)), target_(path_) {
  if (is_standard_stream(path_)) {
    file_ = Descriptor(::memfd_create("urchin", MFD_CLOEXEC));
    if (!file_.is_open()) fail();
    return;
  }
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

  const std::filesystem::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
  const mode_t mode = replaces_ ? existing.st_mode & 0777U : 0666U;
  file_ = Descriptor(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
  if (!file_.is_open() || ::access(name_of_descriptor().c_str(), F_OK) != 0) {
    temporary_ = hidden_name();
    file_ = Descriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  }
  if (!file_.is_open() && errno == EACCES)
    throw FileError(path_, "cannot be written: its folder does not allow new files");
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

void OutputFile::write_at(std::size_t offset, std::string_view bytes) {
  if (::lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET) < 0 || !file_.write(bytes) ||
      ::lseek(file_.get(), 0, SEEK_END) < 0)
    fail();
}

void OutputFile::finish() {
  if (!file_.is_open() || is_standard_stream(path_)) return;
  // An old file gives way only to data that would survive a power cut. A new one need not wait.
  if (replaces_ && ::fdatasync(file_.get()) != 0) fail();
  if (temporary_.empty()) {
    const std::filesystem::path name = hidden_name();
    if (::linkat(AT_FDCWD, name_of_descriptor().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail();
    temporary_ = name;
  }
  if (!file_.close()) fail();
}

void OutputFile::copy_to_standard_output() const {
  const Descriptor output(::dup(STDOUT_FILENO));
  std::string piece(std::size_t{1} << 20U, '\0');
  for (off_t done = 0;;) {
    const ssize_t count = ::pread(file_.get(), piece.data(), piece.size(), done);
    if (count == 0) return;
    if (count < 0 || !output.write({piece.data(), static_cast<std::size_t>(count)})) fail();
    done += count;
  }
}

void OutputFile::commit() {
  if (is_standard_stream(path_)) {
    copy_to_standard_output();
    return;
  }
  finish();
  if (::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

std::filesystem::path OutputFile::hidden_name() const {
  std::random_device random;
  return target_.parent_path() / (".urchin-" + std::to_string(random()) + std::to_string(random()) + ".tmp");
}

std::string OutputFile::name_of_descriptor() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

void OutputFile::fail() const { throw FileError(path_, "cannot be written: " + system_cause()); }

void commit_together(const std::vector<OutputFile*>& files, const Progress& progress) {
  const auto commit_where = [&files](bool is_stream) {
    for (OutputFile* const file : files) {
      if (file != nullptr && is_standard_stream(file->path()) == is_stream) file->commit();
    }
  };
  {
    const auto whole = hold_off_abrupt_end();
    for (OutputFile* const file : files) {
      if (file != nullptr) file->finish();
    }
    progress.throw_if_cancelled();
    commit_where(false);
  }
  commit_where(true);  // which may wait for its reader, and must not hold up Ctrl-C
}

bool same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  namespace fs = std::filesystem;
  if (first.empty() || second.empty() || is_standard_stream(first) || is_standard_stream(second))
    return false;
  std::error_code unreachable;  // whoever opens it will say why
  if (fs::equivalent(first, second, unreachable)) return true;
  const auto place_of = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, unreachable), unreachable);
  };
  return !place_of(first).empty() && place_of(first) == place_of(second);
}

void require_apart(const std::filesystem::path& output, const std::filesystem::path& input) {
  if (same_file(output, input)) throw FileError(output, "the output would replace an input");
}

}  // namespace urchin
