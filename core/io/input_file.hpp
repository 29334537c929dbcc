#pragma once

#include <filesystem>

#include "core/progress.hpp"
#include "core/raw_vector.hpp"

namespace urchin {

/// A regular file's contents. They are read, not mapped: a mapped file that shrinks or goes
/// offline would kill the program.
[[nodiscard]] RawVector<char> read_file(const std::filesystem::path& path, const Progress& progress);

}  // namespace urchin
