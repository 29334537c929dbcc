#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/notes.hpp"
#include "core/print/lines/text_line.hpp"
#include "core/progress.hpp"

namespace urchin::print {

/// A line, and what it says.
struct TranscribedLine {
  std::string name;
  std::string text;
  std::vector<Strip> strips;  ///< The line as it is read, and then cut a little differently.
};

/// A rare letter is seen but once or twice. Cutting its line again, a fraction of a pixel away, shows which
/// of its pixels are accidents.
[[nodiscard]] std::vector<Strip> jittered_strips(const GreyImage& darkness, const TextLine& line);

struct TrainingSet {
  std::vector<TranscribedLine> lines;
  std::vector<std::filesystem::path> files;  ///< All that were read.
};

/// From images with NAME.gt.txt, ALTO or NAME.txt beside them. Notes name what is left out; throws if that is
/// all.
[[nodiscard]] TrainingSet read_training_set(const std::filesystem::path& folder, const Progress& progress,
                                            Notes& notes);

}  // namespace urchin::print
