#pragma once

#include <filesystem>
#include <string_view>

#include "core/lts/system.hpp"
#include "core/progress.hpp"

namespace urchin::lts {

/// Aldebaran text. An error names its line. Multi-actions that differ only in their order, as `a|b` and `b|a`
/// do, become one label, spelt as the file first has it.
[[nodiscard]] System parse_aut(std::string_view bytes, const Progress& progress);
[[nodiscard]] System read_aut(const std::filesystem::path& path, const Progress& progress);

}  // namespace urchin::lts
