#include "core/print/image/orientation.hpp"

#include <array>
#include <optional>

#include "core/io/binary_rows.hpp"
#include "core/print/image/pix.hpp"
#include "core/print/image/tiff_file.hpp"

namespace urchin::print {
namespace {

/// What undoes an orientation: first a swap of left and right, and then quarter turns clockwise.
struct Turning {
  bool mirrors;
  int quarters;
  const char* description;
};

constexpr std::array<Turning, 8> turnings{{{false, 0, ""},
                                           {true, 0, "mirrored"},
                                           {false, 2, "turned upside down"},
                                           {true, 2, "mirrored and turned upside down"},
                                           {true, 3, "mirrored and turned to the left"},
                                           {false, 1, "turned to the right"},
                                           {true, 1, "mirrored and turned to the right"},
                                           {false, 3, "turned to the left"}}};

/// A folder of photographs would otherwise repeat a note for each.
void note_once(Notes& notes, const std::string& note) {
  if (std::ranges::count(notes, note) == 0) notes.push_back(note);
}

/// Exif data is a TIFF file without an image. Nothing if it is damaged.
std::optional<Orientation> tag_in(std::string_view exif) {
  constexpr std::size_t header_bytes = 8;  // its last four are the place of the first list of tags
  if (exif.size() < header_bytes) return std::nullopt;
  std::uint32_t first_list = 0;
  copy_value(&exif[4], sizeof first_list, exif.starts_with("MM"), &first_list);
  const TiffFile file(exif, TiffFile::Opening::header_only);
  if (file.get() == nullptr || TIFFReadEXIFDirectory(file.get(), first_list) == 0) return std::nullopt;

  // Outside an image, libtiff gives this tag as a list of whatever type the file declares.
  const auto is_of_type = [&file](TIFFDataType type) {
    return TIFFFindField(file.get(), TIFFTAG_ORIENTATION, type) != nullptr;
  };
  if (!is_of_type(TIFF_ANY)) return as_stored;
  std::uint32_t count = 0;
  const void* values = nullptr;
  if ((!is_of_type(TIFF_SHORT) && !is_of_type(TIFF_LONG)) ||
      TIFFGetField(file.get(), TIFFTAG_ORIENTATION, &count, &values) == 0 || count != 1)
    return std::nullopt;
  const std::uint32_t value = is_of_type(TIFF_SHORT) ? *static_cast<const std::uint16_t*>(values)
                                                     : *static_cast<const std::uint32_t*>(values);
  if (value > turnings.size()) return std::nullopt;
  return value == 0 ? as_stored : static_cast<Orientation>(value);  // some phones write 0 for "unknown"
}

}  // namespace

Orientation orientation_in_exif(std::string_view exif, Notes& notes) {
  if (exif.empty()) return as_stored;
  const std::optional<Orientation> tag = tag_in(exif);
  if (!tag) note_once(notes, "the image's Exif data or its orientation tag is damaged, so it was not turned");
  return tag.value_or(as_stored);
}

GreyImage upright(GreyImage stored, Orientation orientation, Notes& notes) {
  if (orientation == as_stored) return stored;
  const Turning& turning = turnings.at(orientation - 1U);
  note_once(notes, "the image was " + std::string(turning.description) + ", as its orientation tag says");
  const OwnedPix pix = to_pix(stored);
  stored = {};
  if (turning.mirrors) pixFlipLR(pix.get(), pix.get());
  return from_pix(*own(pixRotateOrth(pix.get(), turning.quarters)));
}

}  // namespace urchin::print
