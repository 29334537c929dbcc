#include "core/print/image/tiff.hpp"

#include "core/error.hpp"
#include "core/print/characters.hpp"
#include "core/print/image/orientation.hpp"
#include "core/print/image/tiff_file.hpp"
#include "core/raw_vector.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

GreyImage current_image(TiffFile& file, Notes& notes) {
  const auto damaged = [&] {
    return Error("this TIFF image is damaged, cut short, or of a kind that cannot be read: " +
                 sanitised_utf8(printable(file.error())));
  };
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  if (file.get() == nullptr || TIFFGetField(file.get(), TIFFTAG_IMAGEWIDTH, &width) == 0 ||
      TIFFGetField(file.get(), TIFFTAG_IMAGELENGTH, &height) == 0)
    throw damaged();
  require_image_size(width, height);
  RawVector<std::uint32_t> colours(std::size_t{width} * height);
  // libtiff can mirror an image but not turn it. Asking for the file's own orientation makes it do neither.
  Orientation orientation = as_stored;
  TIFFGetField(file.get(), TIFFTAG_ORIENTATION, &orientation);
  file.forget_error();
  if (TIFFReadRGBAImageOriented(file.get(), width, height, colours.data(), orientation, 1) == 0 ||
      !file.error().empty())
    throw damaged();

  // The colours are premultiplied. The weights are those that Leptonica gives the other formats.
  GreyImage image(static_cast<int>(width), static_cast<int>(height), 0);
  std::ranges::transform(colours, image.pixels.begin(), [](std::uint32_t colour) {
    const std::uint32_t grey = (3 * TIFFGetR(colour) + 5 * TIFFGetG(colour) + 2 * TIFFGetB(colour) + 5) / 10;
    return static_cast<std::uint8_t>(std::min(grey + 255 - TIFFGetA(colour), 255U));
  });
  colours = RawVector<std::uint32_t>();
  return upright(std::move(image), orientation, notes);
}

}  // namespace

GreyImage decode_tiff(std::string_view bytes, Notes& notes) {
  TiffFile file(bytes, TiffFile::Opening::first_image);
  if (file.get() != nullptr && TIFFLastDirectory(file.get()) == 0)
    notes.emplace_back("the TIFF file has more pages, and only the first was read");
  return current_image(file, notes);
}

std::vector<std::uint32_t> tiff_frames(const std::filesystem::path& path) {
  const TiffFile file(path);
  std::vector<std::uint32_t> frames;
  for (bool has_more = file.get() != nullptr; has_more;) {
    std::uint32_t kind = 0;
    TIFFGetField(file.get(), TIFFTAG_SUBFILETYPE, &kind);
    const std::uint32_t frame = TIFFCurrentDirectory(file.get());
    if ((kind & FILETYPE_REDUCEDIMAGE) == 0) frames.push_back(frame);
    const bool promises_more = TIFFLastDirectory(file.get()) == 0;
    has_more = TIFFReadDirectory(file.get()) != 0;
    if (promises_more && !has_more) frames.push_back(frame + 1);  // so that reading it says what is wrong
  }
  return frames;
}

GreyImage read_tiff_frame(const std::filesystem::path& path, std::uint32_t frame, Notes& notes) {
  TiffFile file(path);
  if (file.get() == nullptr || TIFFSetDirectory(file.get(), frame) == 0)
    throw Error("its image " + grouped(std::size_t{frame} + 1) + " is missing, damaged or cut short");
  return current_image(file, notes);
}

}  // namespace urchin::print
