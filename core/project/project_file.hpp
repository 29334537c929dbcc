#pragma once

#include <filesystem>
#include <string_view>

#include "core/io/output_file.hpp"
#include "core/project/manifest.hpp"

namespace urchin::project {

inline constexpr std::string_view project_extension = ".urchin";

[[nodiscard]] bool is_project_file(const std::filesystem::path& path);

/// Leaves the file to be committed. The same project gives the same bytes.
void write_project(OutputFile& file, const SavedProject& saved, const Progress& progress);

/// Throws a FileError that gives the cause if the file is damaged or of a later version.
[[nodiscard]] SavedProject read_project(const std::filesystem::path& path, const Progress& progress);

/// A project file, or a project of the one cloud in any other file. `notes` gains the reader's.
[[nodiscard]] SavedProject read_as_project(const std::filesystem::path& path,
                                           const cloud::ReadOptions& reading, const Progress& progress,
                                           Notes& notes);

}  // namespace urchin::project
