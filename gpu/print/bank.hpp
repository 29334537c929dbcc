#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/print/decoding/run_key.hpp"
#include "core/print/font/templates.hpp"
#include "gpu/buffer.hpp"

namespace urchin::print {

inline constexpr std::size_t longest_strip = 20'000;

/// Throws beyond that.
void require_strip_length(std::size_t columns);

/// A strip in a device's memory: a word of ink for each column, then one of obscured pixels, both padded.
class DeviceStrip {
 public:
  DeviceStrip(gpu::Device& device, const Strip& strip);

  [[nodiscard]] std::uint32_t length() const { return length_; }
  [[nodiscard]] const std::uint32_t* black() const { return planes_.data(); }
  /// Null if no pixel is obscured.
  [[nodiscard]] const std::uint32_t* obscured() const {
    return any_obscured_ ? planes_.data() + planes_.size() / 2 : nullptr;
  }

 private:
  gpu::Buffer<std::uint32_t> planes_;
  std::uint32_t length_;
  bool any_obscured_;
};

/// Sixteen templates of one width; the last tile of a width may have fewer.
struct Tile {
  static constexpr std::uint32_t size = 16;
  static constexpr std::uint32_t rows = 32;
  static constexpr std::uint32_t step_words = size * rows;  ///< For one column of all of them.

  std::uint32_t width;
  std::uint32_t first;       ///< Among those of the width.
  std::uint32_t of_width;    ///< How many have this width.
  std::uint32_t narrower;    ///< How many have a lesser one.
  std::uint32_t first_step;  ///< In the planes.
};

/// A score is `unit` × (`blank` + the weights of the inked and of the obscured pixels).
struct TemplateScale {
  std::int64_t blank;
  float unit;
};

/// Templates on a device, ready to be scored against any number of strips, from any thread.
///
/// Their logarithms are rounded to 30-bit integers, whose sums are exact. So tensor cores and the CPU give
/// the same bytes, and a score that is a small difference of large sums keeps its digits.
class Bank {
 public:
  /// Throws unless every value is finite and at most zero.
  Bank(gpu::Device& device, const Templates& templates, const Progress& progress = Progress());

  [[nodiscard]] gpu::Device& device() const { return *tiles_.device(); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Template n of width w at column t is at L × (templates narrower than w) + t × (those of width w) + n.
  /// It is minus infinity where the template would pass the line's end.
  [[nodiscard]] gpu::Buffer<float> scores(const DeviceStrip& strip,
                                          const Progress& progress = Progress()) const;

  /// The best of each run of eleven templates, at run × L + t, without ever holding their scores.
  /// Every width must have whole runs.
  [[nodiscard]] gpu::Buffer<RunKey> best_of_runs(const DeviceStrip& strip,
                                                 const Progress& progress = Progress()) const;

  /// What a kernel reads.
  struct View {
    const Tile* tiles;
    std::uint32_t tile_count;
    const TemplateScale* scales;
    const std::int32_t* black_weights;
    const std::int32_t* obscured_weights;
  };

 private:
  [[nodiscard]] View view() const;

  std::size_t size_ = 0;
  bool has_whole_runs_ = true;
  gpu::Buffer<Tile> tiles_;
  gpu::Buffer<TemplateScale> scales_;
  gpu::Buffer<std::int32_t> black_weights_;
  gpu::Buffer<std::int32_t> obscured_weights_;
};

}  // namespace urchin::print
