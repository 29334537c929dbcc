#pragma once

#include <string>
#include <string_view>

#include <sys/mman.h>

#include "core/error.hpp"
#include "core/io/descriptor.hpp"

namespace urchin {

/// A file in memory, for a library that wants a path. The library then sees only bytes that were
/// checked, never a name that it might take for a pattern or a URL, and cannot damage a real file.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents = {}) : file_(::memfd_create("urchin", MFD_CLOEXEC)) {
    if (!file_.is_open() || !file_.write(contents))
      throw Error("a working copy cannot be made: " + system_cause());
  }

  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_.get()); }

 private:
  Descriptor file_;
};

}  // namespace urchin
