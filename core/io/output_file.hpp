#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/descriptor.hpp"
#include "core/progress.hpp"

namespace urchin {

/// Writes to a nameless file in the target's folder, which takes the target's place in `commit`. Until then
/// the target is untouched, and neither destruction nor a kill leaves anything behind. Where the file system
/// has no nameless files, a hidden one serves, which a kill does leave. The target `-` is standard output,
/// which gets the whole file from memory in `commit`.
class OutputFile {
 public:
  /// Throws at once if the target cannot be written, so open it before long work.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(std::string_view bytes);
  /// In place of bytes that have been written, as for a header that depends on what follows it.
  void write_at(std::size_t offset, std::string_view bytes);
  /// Ends the writing, and throws if any of it failed. The target is still untouched.
  void finish();
  void commit();

  /// A path to what has been written so far.
  [[nodiscard]] std::string name_of_descriptor() const;

 private:
  [[nodiscard]] std::filesystem::path hidden_name() const;
  void copy_to_standard_output() const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path target_;     ///< `path_`, or the file that it links to.
  std::filesystem::path temporary_;  ///< Empty while the file has no name.
  Descriptor file_;
  bool replaces_ = false;
};

/// Commits none of the files unless all are whole and the job has not been cancelled. Passes over nulls.
void commit_together(const std::vector<OutputFile*>& files, const Progress& progress);

/// Whether the two name one file, which need not exist yet. An empty path names none.
[[nodiscard]] bool same_file(const std::filesystem::path& first, const std::filesystem::path& second);

/// Throws if the two are one file.
void require_apart(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace urchin
