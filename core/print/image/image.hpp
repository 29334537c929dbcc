#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/notes.hpp"
#include "core/progress.hpp"

namespace urchin::print {

inline constexpr std::size_t most_pixels = 200'000'000;
inline constexpr int longest_side = 32'000;
inline constexpr std::array<std::string_view, 5> image_extensions{".png", ".jpg", ".jpeg", ".tif", ".tiff"};

/// A place in an image. The first pixel spans 0 to 1, and y grows downward.
struct Point {
  double x = 0;
  double y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
  friend bool operator==(const Point&, const Point&) = default;
};

template <class Pixel>
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  Image() = default;
  Image(int columns, int rows, Pixel fill)
      : width(columns),
        height(rows),
        pixels(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows), fill) {}

  [[nodiscard]] bool holds(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  [[nodiscard]] bool holds(Point at) const { return at.x >= 0 && at.y >= 0 && at.x < width && at.y < height; }
  [[nodiscard]] Pixel& operator()(int x, int y) { return pixels[index(x, y)]; }
  [[nodiscard]] Pixel operator()(int x, int y) const { return pixels[index(x, y)]; }

  /// Bilinear. The edges go on for ever.
  [[nodiscard]] double sample(Point at) const {
    const double x = std::clamp(at.x - 0.5, 0.0, width - 1.0);
    const double y = std::clamp(at.y - 0.5, 0.0, height - 1.0);
    const auto left = static_cast<int>(x);
    const auto top = static_cast<int>(y);
    const auto along = [&](int row) {
      return (*this)(left, row) +
             (x - left) * ((*this)(std::min(left + 1, width - 1), row) - (*this)(left, row));
    };
    return along(top) + (y - top) * (along(std::min(top + 1, height - 1)) - along(top));
  }

 private:
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width) + static_cast<std::size_t>(x);
  }
};

using GreyImage = Image<std::uint8_t>;
using ColourImage = Image<std::uint32_t>;  ///< 0xRRGGBB.

/// Throws past the limits.
void require_image_size(std::size_t width, std::size_t height);

[[nodiscard]] bool is_image_name(const std::filesystem::path& path);

/// PNG, JPEG or TIFF, known by its contents, and turned as its orientation tag says. What is transparent
/// becomes white.
[[nodiscard]] GreyImage decode_image(std::string_view bytes, Notes& notes);
[[nodiscard]] GreyImage read_image(const std::filesystem::path& path, const Progress& progress, Notes& notes);

[[nodiscard]] std::string encode_png(const GreyImage& image);
[[nodiscard]] std::string encode_png(const ColourImage& image);

/// The regular files in a folder that are not hidden, in the order of their names.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);
/// Its own name, however the path spells it.
[[nodiscard]] std::string name_of_folder(const std::filesystem::path& folder);

}  // namespace urchin::print
