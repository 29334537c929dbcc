#include <tiffio.h>

#include "core/print/image/pix.hpp"
#include "tests/core/helpers.hpp"

namespace urchin::test {
namespace {

using print::GreyImage;

/// The blocks of a picture, row by row.
using Blocks = std::vector<std::string>;

/// What each tag from 1 to 8 means by the stored rows "abc" and "def".
std::array<Blocks, 8> meant_by_tags() {
  return {Blocks{"abc", "def"},     Blocks{"cba", "fed"},     Blocks{"fed", "cba"},
          Blocks{"def", "abc"},     Blocks{"ad", "be", "cf"}, Blocks{"da", "eb", "fc"},
          Blocks{"fc", "eb", "da"}, Blocks{"cf", "be", "ad"}};
}

/// Flat blocks of this size survive JPEG's compression.
constexpr int block_side = 8;
constexpr int grey_step = 40;

GreyImage stored_blocks() {
  GreyImage image(3 * block_side, 2 * block_side, 0);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      image(x, y) =
          static_cast<std::uint8_t>(grey_step * (3 * (y / block_side) + x / block_side) + grey_step / 2);
  }
  return image;
}

Blocks blocks_in(const std::string& file, Notes& notes) {
  const GreyImage image = print::decode_image(file, notes);
  Blocks rows;
  for (int y = block_side / 2; y < image.height; y += block_side) {
    rows.emplace_back();
    for (int x = block_side / 2; x < image.width; x += block_side)
      rows.back() += static_cast<char>('a' + image(x, y) / grey_step);
  }
  return rows;
}

/// With the camera's make before the orientation.
std::string exif_with(std::uint16_t orientation, bool big_endian) {
  const auto two = [big_endian](std::uint16_t value) { return packed(value, big_endian); };
  const auto four = [big_endian](std::uint32_t value) { return packed(value, big_endian); };
  return (big_endian ? "MM" : "II") + two(42) + four(8) + two(2) + two(TIFFTAG_MAKE) + two(TIFF_ASCII) +
         four(4) + std::string("Any\0", 4) + two(TIFFTAG_ORIENTATION) + two(TIFF_SHORT) + four(1) +
         two(orientation) + two(0) + four(0);
}

/// The Exif data follows a segment of XMP, which has the same marker.
std::string tagged_jpeg(const std::string& exif) {
  const auto segment = [](const std::string& contents) {
    return "\xFF\xE1" + packed(static_cast<std::uint16_t>(contents.size() + 2), true) + contents;
  };
  l_uint8* data = nullptr;
  std::size_t size = 0;
  pixWriteMem(&data, &size, to_pix(stored_blocks()).get(), IFF_JFIF_JPEG);
  std::string bytes(reinterpret_cast<const char*>(data), size);
  lept_free(data);
  return bytes.insert(2,
                      segment("http://ns.adobe.com/xap/1.0/") + segment(std::string("Exif\0\0", 6) + exif));
}

/// The chunk's checksum is not read.
std::string tagged_png(const std::string& exif) {
  constexpr std::size_t after_header = 33;
  return encode_png(stored_blocks())
      .insert(after_header, packed(static_cast<std::uint32_t>(exif.size()), true) + "eXIf" + exif + "none");
}

/// A strip for each row.
std::string tagged_tiff(int orientation) {
  GreyImage image = stored_blocks();
  const Scratch scratch;
  TIFF* const file = TIFFOpen(scratch.path("a.tif").c_str(), "w");
  for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, image.width},
                                   {TIFFTAG_IMAGELENGTH, image.height},
                                   {TIFFTAG_BITSPERSAMPLE, 8},
                                   {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                   {TIFFTAG_ROWSPERSTRIP, 1},
                                   {TIFFTAG_ORIENTATION, orientation}})
    TIFFSetField(file, static_cast<std::uint32_t>(tag), value);
  for (int y = 0; y < image.height; ++y)
    TIFFWriteScanline(file, &image(0, y), static_cast<std::uint32_t>(y), 0);
  TIFFClose(file);
  return contents_of(scratch.path("a.tif"));
}

}  // namespace

/// The tag that says which way up an image is.
class OrientationTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void every_tag_is_applied_in_every_format() {
    for (std::uint16_t tag = 1; tag <= 8; ++tag) {
      for (const std::string& file : {tagged_jpeg(exif_with(tag, false)), tagged_jpeg(exif_with(tag, true)),
                                      tagged_png(exif_with(tag, true)), tagged_tiff(tag)}) {
        Notes notes;
        QCOMPARE(blocks_in(file, notes), meant_by_tags().at(tag - 1U));
        QCOMPARE(notes.size(), tag == 1 ? 0U : 1U);
      }
    }
  }

  void a_damaged_tag_is_noted_and_an_absent_one_is_not() {
    std::string untagged = exif_with(6, true);
    untagged[9] = 1;  // the number of tags
    for (const auto& [exif, is_damaged] : {std::pair{exif_with(9, true), true},
                                           {exif_with(6, true).substr(0, 20), true},
                                           {"II", true},
                                           {exif_with(0, false), false},
                                           {untagged, false}}) {
      Notes notes;
      QCOMPARE(blocks_in(tagged_jpeg(exif), notes), meant_by_tags().front());
      QCOMPARE(joined_notes(notes).contains("damaged"), is_damaged);
    }
  }
};

const auto orientation_suite = Registration::of<OrientationTest>("orientation");

}  // namespace urchin::test

#include "orientation_test.moc"
