#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/io/output_file.hpp"
#include "core/progress.hpp"

namespace urchin {

struct ZipEntry {
  std::string name;  ///< In ASCII.
  std::string head;
  std::string_view body{};  ///< Follows the head, and is not copied.
};

/// Writes an uncompressed ZIP64 archive with no dates, so the same entries give the same bytes. libzip, which
/// reads these, takes four times as long to write one: it copies through a small buffer on one core.
void write_zip(OutputFile& file, const std::vector<ZipEntry>& entries, const Progress& progress);

}  // namespace urchin
