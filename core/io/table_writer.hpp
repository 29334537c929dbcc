#pragma once

#include <cstdint>

#include "core/io/output_file.hpp"
#include "core/notes.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"

namespace urchin {

enum class Encoding : std::uint8_t { binary, text };

struct RowStyle {
  Encoding encoding = Encoding::binary;  ///< Packed little-endian values, or a line of text.
  char separator = ' ';
  bool list_lengths = true;  ///< Whether a list's length comes before its values.
};

void write_rows(OutputFile& file, const Table& table, const RowStyle& style, const Progress& progress);

[[nodiscard]] std::string renaming_note(std::string_view from, std::string_view to);

/// The fields' names for a header in which blanks separate words: distinct, with underscores for blanks.
[[nodiscard]] std::vector<std::string> single_word_names(const Table& table, Notes& notes);

}  // namespace urchin
