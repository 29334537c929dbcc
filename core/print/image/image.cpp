#include "core/print/image/image.hpp"

#include <format>
#include <mutex>

#include "core/error.hpp"
#include "core/io/extension.hpp"
#include "core/io/input_file.hpp"
#include "core/print/image/orientation.hpp"
#include "core/print/image/pix.hpp"
#include "core/print/image/tiff.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

/// Leptonica would print its own account of each failure, in terms of its functions.
void silence_leptonica() {
  static std::once_flag once;
  std::call_once(once, [] { leptSetStderrHandler([](const char* /*message*/) {}); });
}

l_uint32* row_of(PIX& pix, int y) { return pixGetData(&pix) + std::ptrdiff_t{y} * pixGetWpl(&pix); }

std::string format_name(const l_uint8* data, std::size_t size) {
  constexpr std::size_t signature = 12;
  if (size == 0) throw Error("the file is empty");
  int format = IFF_UNKNOWN;
  if (size >= signature) findFileFormatBuffer(data, &format);
  if (format == IFF_PNG) return "PNG";
  if (format == IFF_JFIF_JPEG) return "JPEG";
  if (L_FORMAT_IS_TIFF(format)) return "TIFF";
  throw Error("this is not a PNG, JPEG or TIFF image");
}

std::size_t big_endian_number(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<std::uint8_t>(byte);
  return number;
}

struct PngParts {
  /// Only the chunks that make the picture. Leptonica ignores the rest, but libpng prints warnings about
  /// them, and many scans have a colour profile that does not suit them.
  std::string bare{};
  std::string_view exif{};
};

PngParts parts_of_png(std::string_view bytes) {
  constexpr std::size_t frame = 12;  // a chunk's length, name and checksum
  PngParts parts{.bare = std::string(bytes.substr(0, 8))};
  for (bytes.remove_prefix(8); bytes.size() >= frame;) {
    const std::size_t size = big_endian_number(bytes.substr(0, 4));
    const std::string_view name = bytes.substr(4, 4);
    if (size + frame > bytes.size()) break;
    if (name.front() <= 'Z' || name == "tRNS") parts.bare += bytes.substr(0, size + frame);
    if (name == "eXIf") parts.exif = bytes.substr(8, size);
    if (name == "IEND") return parts;
    bytes.remove_prefix(size + frame);
  }
  throw Error("this PNG image is damaged or cut short");
}

/// Empty if there is none. The segments before the pixels each have 0xFF, a kind and a length.
std::string_view exif_of_jpeg(std::string_view bytes) {
  constexpr std::string_view signature("Exif\0\0", 6);
  constexpr char application_1 = '\xE1';
  constexpr char start_of_pixels = '\xDA';
  for (bytes.remove_prefix(2); bytes.size() >= 4 && bytes[0] == '\xFF' && bytes[1] != start_of_pixels;) {
    if (bytes[1] == '\xFF') {  // padding
      bytes.remove_prefix(1);
      continue;
    }
    const std::size_t length = std::max<std::size_t>(big_endian_number(bytes.substr(2, 2)), 2);
    const std::string_view contents = bytes.substr(4, length - 2);
    if (bytes[1] == application_1 && contents.starts_with(signature))
      return contents.substr(signature.size());
    bytes.remove_prefix(4 + contents.size());
  }
  return {};
}

std::string png_of(PIX& pix) {
  l_uint8* data = nullptr;
  std::size_t size = 0;
  if (pixWriteMemPng(&data, &size, &pix, 0) != 0) throw Error("the picture could not be made a PNG");
  const std::unique_ptr<l_uint8, decltype(&lept_free)> owned(data, &lept_free);
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

OwnedPix to_pix(const GreyImage& image) {
  silence_leptonica();
  OwnedPix pix = own(pixCreate(image.width, image.height, 8));
  for (int y = 0; y < image.height; ++y) {
    l_uint32* const row = row_of(*pix, y);
    for (int x = 0; x < image.width; ++x) SET_DATA_BYTE(row, x, image(x, y));
  }
  return pix;
}

GreyImage from_pix(PIX& pix) {
  GreyImage image(pixGetWidth(&pix), pixGetHeight(&pix), 0);
  for (int y = 0; y < image.height; ++y) {
    const l_uint32* const row = row_of(pix, y);
    for (int x = 0; x < image.width; ++x) image(x, y) = static_cast<std::uint8_t>(l_getDataByte(row, x));
  }
  return image;
}

bool is_image_name(const std::filesystem::path& path) {
  return std::ranges::find(image_extensions, extension_of(path)) != image_extensions.end();
}

void require_image_size(std::size_t width, std::size_t height) {
  if (width == 0 || height == 0) throw Error("the image has no pixels");
  if (std::max(width, height) > longest_side || width * height > most_pixels) {
    throw Error(std::format("the image is {} by {} pixels; the limits are {} a side and {} in all",
                            grouped(width), grouped(height), grouped(longest_side), grouped(most_pixels)));
  }
}

GreyImage decode_image(std::string_view bytes, Notes& notes) {
  silence_leptonica();
  const auto data_of = [](std::string_view text) { return reinterpret_cast<const l_uint8*>(text.data()); };
  const std::string format = format_name(data_of(bytes), bytes.size());
  if (format == "TIFF") return decode_tiff(bytes, notes);
  int width = 0;
  int height = 0;
  if (pixReadHeaderMem(data_of(bytes), bytes.size(), nullptr, &width, &height, nullptr, nullptr, nullptr) !=
          0 ||
      width < 1 || height < 1)
    throw Error("the header of this " + format + " image is damaged");
  require_image_size(static_cast<std::size_t>(width), static_cast<std::size_t>(height));

  const PngParts png = format == "PNG" ? parts_of_png(bytes) : PngParts();
  const std::string_view exif = format == "PNG" ? png.exif : exif_of_jpeg(bytes);
  if (format == "PNG") bytes = png.bare;
  OwnedPix pix(pixReadMem(data_of(bytes), bytes.size()));
  if (!pix) throw Error("this " + format + " image is damaged, cut short, or of a kind that cannot be read");
  if (pixGetColormap(pix.get()) != nullptr) pix = own(pixRemoveColormap(pix.get(), REMOVE_CMAP_BASED_ON_SRC));
  if (pixGetSpp(pix.get()) == 4) pix = own(pixAlphaBlendUniform(pix.get(), 0xFFFFFF00));
  GreyImage stored = from_pix(*own(pixConvertTo8(pix.get(), 0)));
  pix.reset();
  return upright(std::move(stored), orientation_in_exif(exif, notes), notes);
}

GreyImage read_image(const std::filesystem::path& path, const Progress& progress, Notes& notes) {
  return about_file(path, [&] {
    const RawVector<char> bytes = read_file(path, progress);
    return decode_image({bytes.data(), bytes.size()}, notes);
  });
}

std::string encode_png(const GreyImage& image) { return png_of(*to_pix(image)); }

std::string encode_png(const ColourImage& image) {
  silence_leptonica();
  const OwnedPix pix = own(pixCreate(image.width, image.height, 32));
  for (int y = 0; y < image.height; ++y) {
    l_uint32* const row = row_of(*pix, y);
    for (int x = 0; x < image.width; ++x) row[x] = image(x, y) << 8U;
  }
  return png_of(*pix);
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::error_code failure;
  std::vector<std::filesystem::path> files;
  for (std::filesystem::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    std::error_code unknown;
    if (!entry->path().filename().string().starts_with('.') && !entry->is_directory(unknown))
      files.push_back(entry->path());
  }
  if (failure) throw FileError(folder, "cannot be listed as a folder: " + failure.message());
  std::ranges::sort(files);
  return files;
}

std::string name_of_folder(const std::filesystem::path& folder) {
  std::error_code unknown;
  return std::filesystem::canonical(folder, unknown).filename().string();
}

}  // namespace urchin::print
