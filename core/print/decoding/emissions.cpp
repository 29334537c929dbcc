#include "core/print/decoding/emissions.hpp"

#include <bit>
#include <cmath>

namespace urchin::print {
namespace {

constexpr float shape_weight = 2;
constexpr float offset_cost = 0.5F;
constexpr double gap_weight = 3.5;
/// A usual gap costs nothing, or a full stop would have too little ink to pay for the one before it.
constexpr double usual_gap_probability = 0.3;

}  // namespace

std::vector<double> background_sums(const Strip& strip) {
  std::vector<double> sums{0};
  for (const Column& column : strip) {
    sums.push_back(sums.back() + std::popcount(column.black) * std::log(space_ink[0]) +
                   std::popcount(column.white) * std::log1p(-space_ink[0]));
  }
  return sums;
}

Emissions::Emissions(std::span<const Run> runs, std::span<const RunKey> keys, const Strip& strip,
                     const Progress& progress)
    : runs_(runs), keys_(keys), background_(background_sums(strip)) {
  for (std::size_t run = 0; run < runs.size(); run += exposure_count) {
    if (runs[run].glyph != Font::space) shapes_.push_back({runs[run].glyph, runs[run].width, run});
  }
  scores_.resize(shapes_.size() * length());
  for (std::size_t shape = 0; shape < shapes_.size(); ++shape) {
    progress.throw_if_cancelled();
    for (std::size_t column = 0; column < length(); ++column)
      scores_[column * shapes_.size() + shape] = best_of(shapes_[shape], column).first;
  }
}

std::pair<float, Fit> Emissions::best_of(const Shape& shape, std::size_t column) const {
  std::pair<float, Fit> best{Fit().heat, {}};
  for (std::size_t index = shape.first_run; index < shape.first_run + exposure_count; ++index) {
    const Fit fit = fit_of(keys_[index * length() + column], runs_[index], background_.data(), column);
    const float score = fit.heat + shape_weight * runs_[index].log_probability -
                        offset_cost * static_cast<float>(fit.offset * fit.offset);
    if (score > best.first) best = {score, fit};
  }
  return best;
}

PlacedGlyph Emissions::place(std::size_t shape, std::size_t column, bool after_space) const {
  return {shapes_[shape].glyph, column, best_of(shapes_[shape], column).second, after_space};
}

std::vector<float> gap_scores(const GapProbabilities& probabilities) {
  std::vector<float> scores;
  for (const double probability : probabilities)
    scores.push_back(static_cast<float>(gap_weight * std::log(probability / usual_gap_probability)));
  return scores;
}

}  // namespace urchin::print
