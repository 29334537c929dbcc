#include "core/print/image/ink.hpp"

#include <cmath>
#include <numeric>

#include <tbb/parallel_for.h>

#include "core/print/image/pix.hpp"

namespace urchin::print {
namespace {

/// A little larger than the thickest stroke that is likely, whether the image is a page or one line.
int cell_size(const GreyImage& scan) {
  const double of_page = std::sqrt(static_cast<double>(scan.pixels.size())) / 60;
  const double of_line = std::min(std::min(scan.width, scan.height) / 3.0, 24.0);
  return std::max(static_cast<int>(std::max(of_page, of_line)), 1);
}

/// In each cell the grey that a fifth of it exceeds, and then without dark features under three cells wide.
GreyImage background_of(const GreyImage& scan, int cell) {
  GreyImage paper((scan.width + cell - 1) / cell, (scan.height + cell - 1) / cell, 0);
  tbb::parallel_for(0, paper.height, [&](int row) {
    std::vector<std::uint8_t> greys;
    for (int column = 0; column < paper.width; ++column) {
      greys.clear();
      for (int y = row * cell; y < std::min((row + 1) * cell, scan.height); ++y) {
        for (int x = column * cell; x < std::min((column + 1) * cell, scan.width); ++x)
          greys.push_back(scan(x, y));
      }
      const auto bright = greys.begin() + std::ssize(greys) * 4 / 5;
      std::ranges::nth_element(greys, bright);
      paper(column, row) = *bright;
    }
  });
  return from_pix(*own(pixCloseGray(to_pix(paper).get(), 3, 3)));
}

/// A line that was cut out or turned is often padded with pure white or black, which is neither paper nor
/// ink. If what the padding surrounds is print on paper, it is given that paper's grey.
void fill_padding(GreyImage& scan, std::uint8_t padding) {
  const OwnedPix flat = own(pixGenerateMaskByValue(to_pix(scan).get(), padding, 0));
  const OwnedPix around = own(pixExtractBorderConnComps(flat.get(), 8));
  const GreyImage inside =
      from_pix(*own(pixConvert1To8(nullptr, own(pixDilateBrick(nullptr, around.get(), 3, 3)).get(), 1, 0)));
  std::array<double, 257> below{};
  for (std::size_t pixel = 0; pixel < scan.pixels.size(); ++pixel)
    below.at(scan.pixels[pixel] + 1U) += inside.pixels[pixel];
  const double of_that_grey = below.at(padding + 1U);
  std::partial_sum(below.begin(), below.end(), below.begin());
  const double count = below.back();
  const auto paper = static_cast<std::size_t>(std::ranges::upper_bound(below, count / 2) - below.begin()) - 1;
  if (paper < 64 || paper > 255 || of_that_grey > 0.002 * count) return;
  const double near_paper = below.at(std::min<std::size_t>(paper + 25, 256)) - below.at(paper - 25);
  if (near_paper < 0.5 * count || below.at(paper - 35) < 0.01 * count) return;
  for (std::size_t pixel = 0; pixel < scan.pixels.size(); ++pixel) {
    if (inside.pixels[pixel] == 0) scan.pixels[pixel] = static_cast<std::uint8_t>(paper);
  }
}

std::vector<BoundingBox> component_boxes(const GreyImage& darkness) {
  // Less than this is taken for print that shows through from the other side.
  constexpr double faintest_print = 38;
  const std::optional<double> threshold = ink_threshold(darkness, faintest_print);
  if (!threshold) return {};
  const OwnedPix ink = own(pixThresholdToBinary(to_pix(darkness).get(), static_cast<int>(*threshold) + 1));
  pixInvert(ink.get(), ink.get());
  const auto destroy = [](BOXA* list) { boxaDestroy(&list); };
  const std::unique_ptr<BOXA, decltype(destroy)> boxes(pixConnCompBB(ink.get(), 8), destroy);
  if (!boxes) throw std::bad_alloc();
  std::vector<BoundingBox> components;
  for (int index = 0; index < boxaGetCount(boxes.get()); ++index) {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    boxaGetBoxGeometry(boxes.get(), index, &x, &y, &width, &height);
    components.push_back({1.0 * x, 1.0 * y, 1.0 * (x + width), 1.0 * (y + height)});
  }
  return components;
}

}  // namespace

GreyImage darkness_of(GreyImage scan) {
  constexpr double darkest_paper = 40;
  for (const std::uint8_t padding : std::array<std::uint8_t, 2>{255, 0}) {
    if (scan.pixels.front() == padding || scan.pixels.back() == padding) fill_padding(scan, padding);
  }
  const int cell = cell_size(scan);
  const GreyImage paper = background_of(scan, cell);
  GreyImage darkness(scan.width, scan.height, 0);
  tbb::parallel_for(0, scan.height, [&](int y) {
    for (int x = 0; x < scan.width; ++x) {
      const double around = paper.sample({(x + 0.5) / cell, (y + 0.5) / cell});
      darkness(x, y) = static_cast<std::uint8_t>(255 * std::max(around - scan(x, y), 0.0) /
                                                 std::max(around, darkest_paper));
    }
  });
  return darkness;
}

std::optional<double> ink_threshold(const GreyImage& darkness, double least_contrast) {
  std::array<std::size_t, 256> counts{};
  for (const std::uint8_t level : darkness.pixels) ++counts.at(level);
  double pixels = 0;
  double sum = 0;
  for (std::size_t level = 0; level < counts.size(); ++level) {
    pixels += static_cast<double>(counts[level]);
    sum += static_cast<double>(level * counts[level]);
  }
  double paper_pixels = 0;
  double paper_sum = 0;
  double best = 0;
  std::optional<double> threshold;
  for (std::size_t level = 0; level + 1 < counts.size(); ++level) {
    paper_pixels += static_cast<double>(counts[level]);
    paper_sum += static_cast<double>(level * counts[level]);
    if (paper_pixels == 0 || paper_pixels == pixels) continue;
    const double paper = paper_sum / paper_pixels;
    const double ink = (sum - paper_sum) / (pixels - paper_pixels);
    const double between_class_variance =
        paper_pixels * (pixels - paper_pixels) * (ink - paper) * (ink - paper);
    // A few words on much grainy paper would lose to a split of the grain itself.
    if (between_class_variance > best && ink - paper >= least_contrast) {
      best = between_class_variance;
      threshold = (ink + paper) / 2;
    }
  }
  return threshold;
}

std::vector<BoundingBox> connected_components(const GreyImage& darkness) {
  std::vector<BoundingBox> components = component_boxes(darkness);
  const auto specks = std::ranges::count_if(
      components, [](const BoundingBox& component) { return component.width() * component.height() <= 4; });
  const bool grainy = specks > std::ssize(components) / 2 && specks > std::ssize(darkness.pixels) / 500;
  return grainy ? component_boxes(from_pix(*own(pixBlockconv(to_pix(darkness).get(), 1, 1)))) : components;
}

}  // namespace urchin::print
