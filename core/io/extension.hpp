#pragma once

#include <filesystem>
#include <string>

#include "core/text.hpp"

namespace urchin {

/// With its dot, and in lower case; empty if there is none.
[[nodiscard]] inline std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

/// The path that a compressed file would have once it is unpacked.
[[nodiscard]] inline std::filesystem::path without_gz(std::filesystem::path path) {
  return extension_of(path) == ".gz" ? path.replace_extension() : path;
}

}  // namespace urchin
