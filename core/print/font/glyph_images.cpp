#include "core/print/font/glyph_images.hpp"

#include <charconv>
#include <format>

#include "core/error.hpp"
#include "core/print/characters.hpp"
#include "core/print/image/ink.hpp"
#include "core/text.hpp"

namespace urchin::print {
namespace {

/// Nothing if the name stands for no one character.
std::optional<std::string> character_named(std::string name) {
  if (const std::size_t cut = name.find_first_of("_-.", 1); cut != std::string::npos) name.resize(cut);
  std::string text = name;
  if (name.size() >= 6 && (name.starts_with("U+") || name.starts_with("u+"))) {
    std::uint32_t code = 0;
    const char* const end = std::to_address(name.end());
    if (std::from_chars(&name[2], end, code, 16).ptr != end || code > 0x10FFFF) return std::nullopt;
    text = utf8_of(code);
  }
  if (sanitised_utf8(text) != text || characters_of(text) != std::vector{text}) return std::nullopt;
  return composed(text);
}

/// Cut to its ink, which is darker than halfway between the lightest and the darkest. Empty if it has none.
GreyImage ink_in(const GreyImage& image) {
  const auto [dark, light] = std::ranges::minmax(image.pixels);
  if (light - dark < 32) return {};
  BoundingBox box{1.0 * image.width, 1.0 * image.height, 0, 0};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (2 * image(x, y) < light + dark) box = box.with({1.0 * x, 1.0 * y, x + 1.0, y + 1.0});
    }
  }
  GreyImage ink(static_cast<int>(box.width()), static_cast<int>(box.height()), 0);
  for (int y = 0; y < ink.height; ++y) {
    for (int x = 0; x < ink.width; ++x)
      ink(x, y) = static_cast<std::uint8_t>(
          255 * (light - image(x + static_cast<int>(box.left), y + static_cast<int>(box.top))) /
          (light - dark));
  }
  return ink;
}

}  // namespace

std::multimap<std::string, GreyImage> glyph_images_in(const std::filesystem::path& folder,
                                                      const Progress& progress, Notes& notes) {
  std::vector<std::pair<std::filesystem::path, std::string>> files;
  for (const std::filesystem::path& path : files_in(folder)) files.emplace_back(path, path.stem().string());
  for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
    if (!entry.is_directory() || !character_named(entry.path().filename().string())) continue;
    for (const std::filesystem::path& path : files_in(entry.path()))
      files.emplace_back(path, entry.path().filename().string());
  }
  std::ranges::sort(files);
  std::multimap<std::string, GreyImage> images;
  std::size_t done = 0;
  for (const auto& [path, name] : files) {
    progress.advance(done++, files.size());
    if (!is_image_name(path)) continue;
    const std::optional<std::string> character = character_named(name);
    GreyImage ink = character ? ink_in(read_image(path, progress, notes)) : GreyImage();
    if (character && !ink.pixels.empty()) {
      images.emplace(*character, std::move(ink));
    } else {
      notes.push_back(std::format("left out {}, {}", printable(path.string()),
                                  character ? "which is blank" : "whose name is not one character"));
    }
  }
  if (images.empty())
    throw FileError(folder, "has no images that are named for a character, as a.png or U+0061.png");
  return images;
}

}  // namespace urchin::print
