#include "gpu/print/bank.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <tbb/parallel_for.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "gpu/print/kernels.hpp"

namespace urchin::print {
namespace {

std::vector<Tile> tiles_of(const Templates& templates) {
  std::vector<Tile> tiles;
  std::size_t narrower = 0;
  std::size_t steps = 0;
  for (int width = 1; width <= widest_template; ++width) {
    const std::size_t count = templates.count(width);
    const TemplateGroup& group = templates.of(width);
    if (group.white.size() != count * static_cast<std::size_t>(strip_rows * width) ||
        group.black.size() != group.white.size())
      throw Error("the planes of width " + std::to_string(width) + " do not hold whole templates");
    for (std::size_t first = 0; first < count; first += Tile::size) {
      tiles.push_back({static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(first),
                       static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(narrower),
                       static_cast<std::uint32_t>(steps)});
      steps += static_cast<std::size_t>(width);
    }
    narrower += count;
  }
  return tiles;
}

/// Writes every sixteenth word of the two planes of weights.
TemplateScale round_template(std::span<const float> white, std::span<const float> black,
                             std::int32_t* black_weights, std::int32_t* obscured_weights) {
  float deepest = -1.0F / 1024;
  bool valid = true;
  for (std::size_t pixel = 0; pixel < white.size(); ++pixel) {
    deepest = std::min({deepest, white[pixel], black[pixel]});
    valid = valid && white[pixel] <= 0 && black[pixel] <= 0;
  }
  if (!valid || !std::isfinite(deepest))
    throw Error("a template holds a value that is not the logarithm of a probability");

  const int exponent = 29 - std::ilogb(deepest);
  const double steps_in_one = std::ldexp(1.0, exponent);
  const auto rounded = [&](float value) { return static_cast<std::int32_t>(value * steps_in_one - 0.5); };
  TemplateScale scale{.blank = 0, .unit = std::ldexp(1.0F, -exponent)};
  for (std::size_t column = 0; column < white.size() / strip_rows; ++column) {
    for (std::size_t row = 0; row < strip_rows; ++row) {
      const std::size_t place = column * Tile::step_words + row * Tile::size;
      const std::int32_t paper = rounded(white[column * strip_rows + row]);
      scale.blank += paper;
      black_weights[place] = rounded(black[column * strip_rows + row]) - paper;
      obscured_weights[place] = -paper;
    }
  }
  return scale;
}

template <class Scores>
void score_into(gpu::Device& device, const Bank::View& bank, const DeviceStrip& strip, Scores scores,
                const Progress& progress) {
  progress.throw_if_cancelled();
  gpu::dispatch(device, [&]<gpu::Backend B> {
    if constexpr (B == gpu::Backend::cuda) {
      score_on_cuda(device, bank, strip, scores);
    } else {
      score_on_cpu(bank, strip, scores, progress);
    }
  });
}

}  // namespace

void require_strip_length(std::size_t columns) {
  if (columns > longest_strip)
    throw Error("a line has " + counted(columns, "column") + ", and the limit is " + grouped(longest_strip));
}

DeviceStrip::DeviceStrip(gpu::Device& device, const Strip& strip)
    : length_(static_cast<std::uint32_t>(strip.size())),
      any_obscured_(std::ranges::any_of(strip, &Column::obscured)) {
  require_strip_length(strip.size());
  const std::size_t pitch = strip.size() + strip_padding;
  std::vector<std::uint32_t> planes(2 * pitch);
  for (std::size_t column = 0; column < strip.size(); ++column) {
    if ((strip[column].white & strip[column].black) != 0) throw Error("a pixel is both paper and ink");
    planes[column] = strip[column].black & all_rows;
    planes[pitch + column] = strip[column].obscured();
  }
  planes_ = gpu::Buffer<std::uint32_t>::upload(device, planes);
}

Bank::Bank(gpu::Device& device, const Templates& templates, const Progress& progress) {
  const std::vector<Tile> tiles = tiles_of(templates);
  for (int width = 1; width <= widest_template; ++width) {
    size_ += templates.count(width);
    has_whole_runs_ = has_whole_runs_ && templates.count(width) % offset_count == 0;
  }
  const std::size_t steps = tiles.empty() ? 0 : tiles.back().first_step + tiles.back().width;
  const std::size_t words = (steps + 1) * Tile::step_words;
  device.require_memory(2 * words * sizeof(std::int32_t));
  RawVector<std::int32_t> black(words);
  RawVector<std::int32_t> obscured(words);
  std::vector<TemplateScale> scales(tiles.size() * Tile::size, TemplateScale{0, 0});
  for (auto* plane : {&black, &obscured}) std::fill(plane->end() - Tile::step_words, plane->end(), 0);

  tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t index) {
    progress.throw_if_cancelled();
    const Tile& tile = tiles[index];
    const std::size_t start = std::size_t{tile.first_step} * Tile::step_words;
    for (auto* plane : {&black, &obscured}) std::fill_n(&(*plane)[start], tile.width * Tile::step_words, 0);
    const TemplateGroup& group = templates.of(static_cast<int>(tile.width));
    const std::size_t pixels = std::size_t{strip_rows} * tile.width;
    for (std::size_t own = 0; own < std::min(Tile::size, tile.of_width - tile.first); ++own) {
      const std::size_t first = (tile.first + own) * pixels;
      scales[index * Tile::size + own] =
          round_template({&group.white[first], pixels}, {&group.black[first], pixels}, &black[start + own],
                         &obscured[start + own]);
    }
    gpu::dispatch(device, [&]<gpu::Backend B> {
      if constexpr (B == gpu::Backend::cuda) {
        for (std::size_t step = 0; step < tile.width; ++step) {
          for (auto* plane : {&black, &obscured})
            arrange_for_tensor_cores(std::span(*plane)
                                         .subspan(start + step * Tile::step_words)
                                         .template first<Tile::step_words>());
        }
      }
    });
  });
  tiles_ = gpu::Buffer<Tile>::upload(device, tiles);
  scales_ = gpu::Buffer<TemplateScale>::upload(device, scales);
  black_weights_ = gpu::Buffer<std::int32_t>::upload(device, black, progress);
  black = RawVector<std::int32_t>();
  obscured_weights_ = gpu::Buffer<std::int32_t>::upload(device, obscured, progress);
}

Bank::View Bank::view() const {
  return {tiles_.data(), static_cast<std::uint32_t>(tiles_.size()), scales_.data(), black_weights_.data(),
          obscured_weights_.data()};
}

gpu::Buffer<float> Bank::scores(const DeviceStrip& strip, const Progress& progress) const {
  gpu::Buffer<float> all(device(), size_ * strip.length());
  if (all.empty()) return all;
  score_into(device(), view(), strip, all.data(), progress);
  return all;
}

gpu::Buffer<RunKey> Bank::best_of_runs(const DeviceStrip& strip, const Progress& progress) const {
  if (!has_whole_runs_) throw Error("the templates of a width do not come in runs of eleven offsets");
  gpu::Buffer<RunKey> best(device(), size_ / offset_count * strip.length());
  if (best.empty()) return best;
  const std::span keys(best.data(), best.size());
  score_into(device(), view(), strip, keys, progress);
  return best;
}

}  // namespace urchin::print
