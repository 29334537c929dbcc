#include "core/print/image/tiff_file.hpp"

#include <array>
#include <cstdio>

#include "core/print/image/image.hpp"

namespace urchin::print {
namespace {

/// Keeps nothing if `kept` is null.
int keep_first_message(TIFF* /*file*/, void* kept, const char* /*module*/, const char* format,
                       va_list arguments) {
  auto* const message = static_cast<std::string*>(kept);
  std::array<char, 160> text{};
  if (message != nullptr && message->empty() &&
      std::vsnprintf(text.data(), text.size(), format, arguments) > 0)
    *message = text.data();
  return 1;
}

}  // namespace

TiffFile::TiffFile(std::string_view bytes, Opening opening) : copy_(bytes), path_(copy_->path()) {
  open(opening == Opening::header_only ? "rh" : "r");
}

// It is not mapped into memory, where a file that shrinks would end the program.
TiffFile::TiffFile(const std::filesystem::path& path) : path_(path) { open("rm"); }

void TiffFile::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 &TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first_message, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_first_message, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * most_pixels);
  file_.reset(TIFFOpenExt(path_.c_str(), mode, options.get()));
}

std::string TiffFile::error() const {
  const std::string name = path_ + ": ";
  return error_.starts_with(name) ? error_.substr(name.size()) : error_;
}

}  // namespace urchin::print
