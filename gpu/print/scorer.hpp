#pragma once

#include <vector>

#include "core/print/decoding/heat.hpp"
#include "gpu/print/bank.hpp"

namespace urchin::print {

/// A font's templates on a device. Any thread may use it.
class Scorer {
 public:
  Scorer(gpu::Device& device, const Font& font, const Progress& progress);

  [[nodiscard]] const Bank& bank() const { return bank_; }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

  [[nodiscard]] gpu::Buffer<RunKey> best_of_runs(const Strip& strip,
                                                 const Progress& progress = Progress()) const;
  /// The best of those for each glyph, at glyph × columns + column.
  [[nodiscard]] gpu::Buffer<Fit> best_of_glyphs(const Strip& strip, const gpu::Buffer<RunKey>& keys) const;

 private:
  std::vector<Run> runs_;
  Bank bank_;
  gpu::Buffer<Run> device_runs_;
  gpu::Buffer<std::uint32_t> by_glyph_;      ///< The runs' numbers.
  gpu::Buffer<std::uint32_t> glyph_starts_;  ///< In `by_glyph_`, and its end.
};

}  // namespace urchin::print
