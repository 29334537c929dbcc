#pragma once

#include <filesystem>
#include <vector>

namespace urchin::ui {

/// Absolute paths, the latest first. Some may have gone since.
[[nodiscard]] std::vector<std::filesystem::path> recent_files();
void remember_file(const std::filesystem::path& path);
void forget_recent_files();

}  // namespace urchin::ui
