#include "core/print/font/font.hpp"

#include <cmath>
#include <numeric>

#include "core/print/characters.hpp"
#include "core/print/lines/text_line.hpp"

namespace urchin::print {
namespace {

/// A bump around `usual`, in x-heights, with a longer tail on the wide side.
GapProbabilities gaps_around(double usual, double below, double above) {
  GapProbabilities probabilities{};
  for (std::size_t gap = 0; gap < probabilities.size(); ++gap) {
    const double excess = static_cast<double>(gap) / x_height_rows - usual;
    probabilities[gap] = std::exp(excess < 0 ? -std::pow(excess / below, 2) : -excess / above) + 1e-6;
  }
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  for (double& probability : probabilities) probability /= sum;
  return probabilities;
}

}  // namespace

Font::Font()
    : glyphs{{" ", {Form{.is_space = true}}}},
      gaps_in_words(gaps_around(0.15, 0.2, 0.08)),
      gaps_between_words(gaps_around(0.7, 0.22, 0.6)) {}

std::optional<std::size_t> Font::find(std::string_view character) const {
  const std::string wanted = composed(character);
  for (std::size_t index = 0; index < glyphs.size(); ++index) {
    if (composed(glyphs[index].text) == wanted) return index;
  }
  return std::nullopt;
}

}  // namespace urchin::print
