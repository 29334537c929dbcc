#pragma once

#include <filesystem>
#include <string_view>

#include "core/io/descriptor.hpp"

namespace urchin {

/// Writes to a temporary file beside the target, which takes the target's place in `commit`.
/// Until then the target is untouched, and destruction leaves nothing behind.
class OutputFile {
 public:
  /// Throws at once if the target cannot be written, so open it before long work.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< `path_`, or the file that it links to.
  std::filesystem::path temporary_;
  Descriptor file_;
  bool replaces_ = false;
};

/// Throws if the two are one file.
void require_apart(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace urchin
