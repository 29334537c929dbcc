#pragma once

#include <filesystem>
#include <string>

#include "core/io/descriptor.hpp"

namespace urchin::survey {

/// The folder of one job's entries, which outlives the program until it is cleared. It keeps what an earlier
/// run of the very same job has left, and removes what any other job for the same destination has.
class ScratchFolder {
 public:
  /// It lies in `place`, or if that is empty, in or beside the `destination`, which is a folder or a file.
  /// Throws if a job that is still running has it.
  ScratchFolder(const std::filesystem::path& destination, const std::filesystem::path& place,
                const std::string& identity);

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Throws, with both figures, unless it can come to hold so many bytes.
  void require_space(std::size_t bytes) const;
  void clear() const noexcept;

 private:
  std::filesystem::path home_;  ///< Where `root_` would be by default, and the lock always is.
  std::filesystem::path root_;
  std::filesystem::path path_;
  Descriptor lock_;
};

/// Removes what a job that was stopped has left beside that output, which is now being made in another way.
void remove_stale_scratch(const std::filesystem::path& destination);

}  // namespace urchin::survey
