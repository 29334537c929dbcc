#include "core/print/image/tiff.hpp"

#include <array>
#include <cstdio>
#include <memory>

#include <tiffio.h>

#include "core/error.hpp"
#include "core/io/memory_file.hpp"
#include "core/print/characters.hpp"
#include "core/raw_vector.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

int keep_first_message(TIFF* /*file*/, void* kept, const char* /*module*/, const char* format,
                       va_list arguments) {
  std::string& message = *static_cast<std::string*>(kept);
  std::array<char, 160> text{};
  if (message.empty() && std::vsnprintf(text.data(), text.size(), format, arguments) > 0)
    message = text.data();
  return 1;
}

}  // namespace

GreyImage decode_tiff(std::string_view bytes, Notes& notes) {
  std::string cause;
  std::string warning;
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 &TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_first_message, &cause);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_first_message, &warning);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), 8 * most_pixels);
  const MemoryFile copy(bytes);
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpenExt(copy.path().c_str(), "r", options.get()),
                                                         &TIFFClose);
  const auto damaged = [&] {
    if (cause.starts_with(copy.path() + ": ")) cause.erase(0, copy.path().size() + 2);
    return Error("this TIFF image is damaged, cut short, or of a kind that cannot be read: " +
                 sanitised_utf8(printable(cause)));
  };
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  if (!file || TIFFGetField(file.get(), TIFFTAG_IMAGEWIDTH, &width) == 0 ||
      TIFFGetField(file.get(), TIFFTAG_IMAGELENGTH, &height) == 0)
    throw damaged();
  require_image_size(width, height);
  RawVector<std::uint32_t> colours(std::size_t{width} * height);
  cause.clear();
  if (TIFFReadRGBAImageOriented(file.get(), width, height, colours.data(), ORIENTATION_TOPLEFT, 1) == 0 ||
      !cause.empty())
    throw damaged();
  if (TIFFLastDirectory(file.get()) == 0)
    notes.emplace_back("the TIFF file has more pages, and only the first was read");

  // The colours are premultiplied. The weights are those that Leptonica gives the other formats.
  GreyImage image(static_cast<int>(width), static_cast<int>(height), 0);
  std::ranges::transform(colours, image.pixels.begin(), [](std::uint32_t colour) {
    const std::uint32_t grey = (3 * TIFFGetR(colour) + 5 * TIFFGetG(colour) + 2 * TIFFGetB(colour) + 5) / 10;
    return static_cast<std::uint8_t>(std::min(grey + 255 - TIFFGetA(colour), 255U));
  });
  return image;
}

}  // namespace urchin::print
