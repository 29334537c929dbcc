#pragma once

#include <cstdint>

#include "core/io/output_file.hpp"
#include "core/notes.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"

namespace urchin {

enum class Encoding : std::uint8_t { binary, text };

/// Writes a table row by row: packed little-endian values, or a line of space-separated numbers.
/// A list is written as its length and then its values.
void write_rows(OutputFile& file, const Table& table, Encoding encoding, const Progress& progress);

/// The fields' names for a header in which blanks separate words: distinct, with underscores for blanks.
[[nodiscard]] std::vector<std::string> single_word_names(const Table& table, Notes& notes);

}  // namespace urchin
