#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/print/decoding/ngram.hpp"
#include "core/print/decoding/reading.hpp"
#include "core/print/page/page.hpp"
#include "gpu/print/scorer.hpp"

namespace urchin::print {

/// A line's reading, with its fits still on the device for drawing.
struct ReadLine : LineReading {
  gpu::Buffer<Fit> device_fits;
};

/// Reads lines with one font. It never changes, and any thread may use it.
class Reader {
 public:
  /// `text` is added to the font's own.
  Reader(gpu::Device& device, Font font, std::span<const std::string> text, const Progress& progress,
         Notes& notes);

  [[nodiscard]] const Font& font() const { return font_; }
  [[nodiscard]] const Scorer& scorer() const { return scorer_; }

  [[nodiscard]] std::shared_ptr<const ReadLine> read(const Scan& scan, const TextLine& line,
                                                     const Progress& progress) const;
  /// A line that the font explains badly is tried at other sizes too.
  [[nodiscard]] std::vector<std::shared_ptr<const ReadLine>> read(const Page& page,
                                                                  const Progress& progress) const;

 private:
  Font font_;
  Ngram ngram_;
  Scorer scorer_;
};

}  // namespace urchin::print
