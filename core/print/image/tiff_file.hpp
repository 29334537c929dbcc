#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tiffio.h>

#include "core/io/memory_file.hpp"

namespace urchin::print {

/// Bytes that libtiff has opened, with its messages kept instead of printed.
class TiffFile {
 public:
  enum class Opening : std::uint8_t { first_image, header_only };

  TiffFile(std::string_view bytes, Opening opening);
  /// In place, since a book is too large to copy for each of its pages.
  explicit TiffFile(const std::filesystem::path& path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  /// Null if they could not be opened.
  [[nodiscard]] TIFF* get() const { return file_.get(); }
  /// The first error since the file was opened or `forget_error` was called; empty if there was none.
  [[nodiscard]] std::string error() const;
  void forget_error() { error_.clear(); }

 private:
  void open(const char* mode);

  mutable std::string error_;  ///< libtiff fills it during any call.
  std::optional<MemoryFile> copy_;
  std::string path_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, &TIFFClose};
};

}  // namespace urchin::print
