#pragma once

#include <map>
#include <span>

#include "core/print/font/font.hpp"
#include "core/print/image/image.hpp"

namespace urchin::print {

/// What has been seen of one glyph: counts of ink and of paper, by width and pixel.
class GlyphStatistics {
 public:
  /// One impression, 1 to 30 columns wide.
  void add(std::span<const Column> columns, int offset = 0, double weight = 1);

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] double width_mean() const { return widths_ / count_; }
  [[nodiscard]] double width_variance() const {
    return std::max(squared_widths_ / count_ - width_mean() * width_mean(), 0.0);
  }

  /// Minimises -Σ[B ln p + C ln(1 - p)] + `regularisation` ‖θ - `prior`‖².
  [[nodiscard]] Logits fit(const Logits& prior, double regularisation) const;

 private:
  struct Counts {
    Image<double> black;
    Image<double> seen;
  };

  std::map<int, Counts> counts_;
  double count_ = 0;
  double widths_ = 0;
  double squared_widths_ = 0;
};

}  // namespace urchin::print
