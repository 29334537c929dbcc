#pragma once

#include <span>
#include <vector>

#include "core/print/decoding/heat.hpp"
#include "core/progress.hpp"

namespace urchin::print {

/// A glyph on a line.
struct PlacedGlyph {
  std::size_t glyph;
  std::size_t column;
  Fit fit;
  bool after_space = false;

  [[nodiscard]] std::size_t end() const { return column + fit.width; }
};

/// The worth of laying each glyph, in each of its widths, at each column of a line: its heat, with the priors
/// of its width and its offset. Blank columns are worth nothing, so spaces need no templates here.
/// Pixels are far from independent, so every prior is given a weight above 1.
class Emissions {
 public:
  struct Shape {
    std::uint32_t glyph;
    std::uint32_t width;
    std::size_t first_run;
  };

  /// `runs` and `keys` must outlive it.
  Emissions(std::span<const Run> runs, std::span<const RunKey> keys, const Strip& strip,
            const Progress& progress);

  [[nodiscard]] std::size_t length() const { return background_.size() - 1; }
  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }
  /// For each shape; minus infinity where it passes the line's end.
  [[nodiscard]] std::span<const float> at(std::size_t column) const {
    return std::span(scores_).subspan(column * shapes_.size(), shapes_.size());
  }
  [[nodiscard]] PlacedGlyph place(std::size_t shape, std::size_t column, bool after_space) const;

 private:
  /// In its best exposure.
  [[nodiscard]] std::pair<float, Fit> best_of(const Shape& shape, std::size_t column) const;

  std::span<const Run> runs_;
  std::span<const RunKey> keys_;
  std::vector<double> background_;
  std::vector<Shape> shapes_;
  std::vector<float> scores_;
};

/// The weighted logarithms of the chances.
[[nodiscard]] std::vector<float> gap_scores(const GapProbabilities& probabilities);

}  // namespace urchin::print
