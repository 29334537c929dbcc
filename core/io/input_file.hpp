#pragma once

#include <filesystem>
#include <span>

#include "core/io/descriptor.hpp"
#include "core/progress.hpp"
#include "core/raw_vector.hpp"

namespace urchin {

/// A regular file, of which any thread may read any part. Every failure is a FileError.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  [[nodiscard]] std::size_t size() const { return size_; }
  void read(std::size_t offset, std::span<char> target) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
  std::size_t size_ = 0;
};

/// A regular file's contents, or for `-` those of standard input. They are read, not mapped: a mapped file
/// that shrinks or goes offline would kill the program.
[[nodiscard]] RawVector<char> read_file(const std::filesystem::path& path, const Progress& progress);

}  // namespace urchin
