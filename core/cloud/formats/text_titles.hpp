#pragma once

#include <span>

#include "core/cloud/formats/text_layout.hpp"

namespace urchin::cloud {

/// A line above a table.
struct PreambleLine {
  std::string_view text;
  std::size_t number;
};

/// Finds the table's titles and its count of rows, and names in `notes` the lines that are neither.
void read_preamble(std::span<const PreambleLine> preamble, TextLayout& layout, Notes& notes);

}  // namespace urchin::cloud
