#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include <unistd.h>

#include "core/error.hpp"

// What the exercises share. They report a find as a logic_error, which nothing catches.

namespace urchin::test {

/// 1 if `work` finishes, and 0 if it throws an Error, which is a right answer to bad input.
template <class Work>
int attempted(const Work& work) {
  try {
    work();
    return 1;
  } catch (const Error&) {
    return 0;
  }
}

inline void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + promise);
}

/// For reading what Urchin has itself written, where even an Error is a find.
template <class Work>
auto read_back(const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw std::logic_error(std::string("what was written cannot be read: ") + error.what());
  }
}

/// A name for a file among the temporary ones. The file goes away with this object.
class PassingFile {
 public:
  explicit PassingFile(const char* extension)
      : path_(std::filesystem::temp_directory_path() /
              ("urchin-fuzz-" + std::to_string(::getpid()) + extension)) {}
  PassingFile(const PassingFile&) = delete;
  PassingFile& operator=(const PassingFile&) = delete;
  ~PassingFile() {
    std::error_code absent;
    std::filesystem::remove(path_, absent);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace urchin::test
