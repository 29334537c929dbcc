#include "gpu/survey/scratch_folder.hpp"

#include <format>
#include <vector>

#include <fcntl.h>
#include <sys/file.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/tiles/scratch.hpp"

namespace urchin::survey {
namespace {

std::string digest_of(const std::string& text) {
  return std::format("{:016x}", std::hash<std::string>()(text));
}

std::filesystem::path root_for(const std::filesystem::path& destination, const std::filesystem::path& place) {
  const std::filesystem::path own = std::filesystem::weakly_canonical(std::filesystem::absolute(destination));
  const bool is_folder = std::filesystem::is_directory(own);
  if (place.empty() && is_folder) return own / ".urchin-scratch";
  return (place.empty() ? own.parent_path() : std::filesystem::absolute(place)) /
         (".urchin-scratch-" + digest_of(own.string()));
}

/// Not open if a job that is running has the lock. Some shared file systems have none.
Descriptor lock_in(const std::filesystem::path& folder) {
  Descriptor lock(::open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!lock.is_open()) throw FileError(folder, "cannot be written: " + system_cause());
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return Descriptor();
  return lock;
}

}  // namespace

void remove_stale_scratch(const std::filesystem::path& destination) {
  const std::filesystem::path root = root_for(destination, {});
  std::error_code ignored;  // it only takes up room
  if (!std::filesystem::exists(root, ignored)) return;
  if (const Descriptor lock = lock_in(root); lock.is_open()) std::filesystem::remove_all(root, ignored);
}

// Each job has a folder of its own below the root, so that a task of an earlier job that is still running on
// some other machine cannot write into this one's.
ScratchFolder::ScratchFolder(const std::filesystem::path& destination, const std::filesystem::path& place,
                             const std::string& identity)
    : home_(root_for(destination, {})),
      root_(root_for(destination, place)),
      path_(root_ / digest_of(identity)) {
  for (const std::filesystem::path& folder : {root_, home_}) {
    std::error_code failure;
    std::filesystem::create_directories(folder, failure);
    if (failure) throw FileError(folder.parent_path(), "cannot hold the job's scratch: " + failure.message());
  }
  lock_ = lock_in(home_);
  if (!lock_.is_open()) {
    std::error_code in_use;
    std::filesystem::remove(root_, in_use);  // if it is empty
    throw FileError(destination, "another job is writing there now");
  }

  tiles::Scratch scratch(path_);
  const bool is_same = scratch.has("job") && scratch.open("job").text(0) == identity;
  for (const std::filesystem::path& entry :
       std::vector<std::filesystem::path>(std::filesystem::directory_iterator(root_), {})) {
    if (entry.filename() != "lock" && !(is_same && entry == path_)) std::filesystem::remove_all(entry);
  }
  if (is_same) return;
  std::filesystem::create_directory(path_);
  try {
    scratch.put("job", identity);
  } catch (const FileError&) {
    clear();
    throw;
  }
}

void ScratchFolder::require_space(std::size_t bytes) const {
  std::size_t room = std::filesystem::space(path_).available;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) room += entry.file_size();
  if (room >= bytes) return;
  throw FileError(root_.parent_path(), "the job needs about " + byte_size(bytes) +
                                           " of space, and the disk has " + byte_size(room) +
                                           "; name a folder on another with --scratch");
}

void ScratchFolder::clear() const noexcept {
  std::error_code ignored;  // the next job there tries again
  std::filesystem::remove_all(root_, ignored);
  std::filesystem::remove_all(home_, ignored);
}

}  // namespace urchin::survey
