#pragma once

#include <string_view>

#include "core/io/input_file.hpp"
#include "core/io/output_file.hpp"

namespace urchin {

[[nodiscard]] constexpr bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B\x08"); }

/// All its members, one after the other. Throws for damage, and if they would not fit in memory.
[[nodiscard]] RawVector<char> gunzip(std::string_view bytes, const Progress& progress);

/// Compresses on all cores, so the result has many members, which every reader takes as one file.
void write_gzip(const InputFile& source, OutputFile& target, const Progress& progress);

}  // namespace urchin
