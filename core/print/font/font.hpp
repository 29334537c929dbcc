#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/print/font/templates.hpp"

namespace urchin::print {

inline constexpr std::size_t most_glyphs = 1000;
inline constexpr std::size_t most_forms = 4;
inline constexpr float largest_logit = 40;
inline constexpr double least_width_variance = 0.01;

/// θ[k, y] at 30k + y.
using Logits = std::array<float, std::size_t{widest_template} * strip_rows>;

/// One shape of a character. A transcription may write s for both the long and the round one.
struct Form {
  double width_mean = 0;
  double width_variance = 0;
  std::size_t samples = 0;  ///< How many printed ones it was learned from.
  Logits logits{};
  bool is_space = false;  ///< Then the rest means nothing: its templates are fixed.
};

struct Glyph {
  std::string text;         ///< One character, spelt as the transcriptions spell it.
  std::vector<Form> forms;  ///< At least one.

  [[nodiscard]] bool is_space() const { return forms.front().is_space; }
  [[nodiscard]] std::size_t samples() const {
    std::size_t sum = 0;
    for (const Form& form : forms) sum += form.samples;
    return sum;
  }
};

/// The chances of 0, 1, 2, ... blank columns before a glyph. The last is for each wider gap too.
using GapProbabilities = std::array<double, 24>;

struct Font {
  static constexpr std::size_t space = 0;

  /// Has only the space, and gaps as in most type.
  Font();

  std::string name;
  std::vector<Glyph> glyphs;  ///< The space, and then the rest.
  GapProbabilities gaps_in_words{};
  GapProbabilities gaps_between_words{};
  std::vector<std::string> text;  ///< Lines from which the n-gram is counted.

  /// In any spelling.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view character) const;
};

}  // namespace urchin::print
