#pragma once

#include <filesystem>

namespace urchin {

/// As a file's name: standard input, or standard output.
inline constexpr const char* standard_stream = "-";

[[nodiscard]] inline bool is_standard_stream(const std::filesystem::path& path) {
  return path.native() == standard_stream;
}

}  // namespace urchin
