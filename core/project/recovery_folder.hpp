#pragma once

#include <filesystem>

#include "core/project/manifest.hpp"

// Unsaved work, kept against a crash. The folder holds what a project file would, unzipped, so that keeping
// an edit writes only what is new.

namespace urchin::project {

/// Brings the folder up to date. At every moment it holds one whole version, or none yet. Only this process
/// may have written to it.
void keep_for_recovery(const std::filesystem::path& folder, const SavedProject& saved,
                       const Progress& progress);

[[nodiscard]] bool holds_project(const std::filesystem::path& folder);

[[nodiscard]] SavedProject recover_project(const std::filesystem::path& folder, const Progress& progress);

}  // namespace urchin::project
