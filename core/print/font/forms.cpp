#include "core/print/font/forms.hpp"

#include <cmath>

#include <Eigen/Core>

#include "core/print/font/glyph_fit.hpp"

namespace urchin::print {
namespace {

constexpr int sketch_columns = 8;
constexpr int sketch_rows = strip_rows / 2;

/// The ink on a coarse grid, where a shift of a pixel or a bolder stroke changes little; and the width.
Eigen::VectorXd sketch_of(const Sighting& sighting) {
  Eigen::VectorXd sketch = Eigen::VectorXd::Zero(sketch_columns * sketch_rows + 1);
  const auto width = static_cast<double>(sighting.columns.size());
  for (std::size_t column = 0; column < sighting.columns.size(); ++column) {
    const double across = (static_cast<double>(column) + 0.5) / width * sketch_columns - 0.5;
    for (int row = 0; row < strip_rows; ++row) {
      if (((sighting.columns[column].black >> row) & 1U) == 0) continue;
      const double down = (row + sighting.offset - 0.5) / 2;
      for (int x = 0; x < sketch_columns; ++x) {
        for (int y = std::max(static_cast<int>(down) - 1, 0);
             y < std::min(static_cast<int>(down) + 3, sketch_rows); ++y)
          sketch[x * sketch_rows + y] +=
              std::max(1.5 - std::abs(x - across), 0.0) * std::max(1.5 - std::abs(y - down), 0.0);
      }
    }
  }
  sketch.normalize();
  sketch[sketch.size() - 1] = 0.5 * std::log(width);
  return sketch;
}

/// Two-means from the principal axis. Which lie in the second group; nothing if the groups are not distinct.
std::vector<bool> second_group(Eigen::MatrixXd sketches) {
  const auto count = static_cast<double>(sketches.cols());
  sketches.colwise() -= Eigen::VectorXd(sketches.rowwise().mean());
  Eigen::Index farthest = 0;
  sketches.colwise().squaredNorm().maxCoeff(&farthest);
  Eigen::VectorXd axis = sketches.col(farthest);
  for (int round = 0; round < 12; ++round) axis = (sketches * (sketches.transpose() * axis)).normalized();
  double border = 0;
  Eigen::ArrayXd second;
  for (int round = 0; round < 12; ++round) {
    second = ((sketches.transpose() * axis).array() > border).cast<double>();
    if (std::min(second.sum(), count - second.sum()) < 3) return {};
    const Eigen::VectorXd high = sketches * second.matrix() / second.sum();
    const Eigen::VectorXd low = -high * second.sum() / (count - second.sum());
    axis = high - low;
    border = axis.dot(high + low) / 2;
  }
  // The means of a few sightings differ by chance, by their scatter over their number.
  const double sizes = second.sum() * (count - second.sum()) / count;
  const double scatter = (sketches.squaredNorm() - sizes * axis.squaredNorm()) / (count - 2);
  if (axis.squaredNorm() - scatter / sizes < std::max(1.5 * scatter, 0.1)) return {};
  return {second.begin(), second.end()};
}

}  // namespace

void split_forms(std::span<Sighting> sightings) {
  const std::size_t forms = std::ranges::max(sightings, {}, &Sighting::form).form + 1;
  std::size_t next = forms;
  for (std::size_t form = 0; form < forms && next < most_forms; ++form) {
    std::vector<Sighting*> own;
    for (Sighting& sighting : sightings) {
      if (sighting.form == form) own.push_back(&sighting);
    }
    if (own.size() < 6) continue;
    Eigen::MatrixXd sketches(sketch_columns * sketch_rows + 1, own.size());
    for (Eigen::Index index = 0; index < sketches.cols(); ++index)
      sketches.col(index) = sketch_of(*own[static_cast<std::size_t>(index)]);
    const std::vector<bool> second = second_group(std::move(sketches));
    for (std::size_t index = 0; index < second.size(); ++index) {
      if (second[index]) own[index]->form = next;
    }
    next += second.empty() ? 0U : 1U;
  }
}

std::vector<Form> forms_from(std::span<const Sighting> sightings, const Glyph& prior, bool settled) {
  std::vector<GlyphEvidence> evidence(most_forms);
  // Templates are learned at full contrast, so that the weaker exposures are left for worn type.
  for (const Sighting& sighting : sightings)
    evidence.at(sighting.form).add(sighting.columns, sighting.offset, sighting.weight);
  std::ranges::stable_sort(evidence, std::greater(), &GlyphEvidence::count);
  std::vector<Form> forms;
  for (const GlyphEvidence& seen : evidence) {
    if (!forms.empty() && seen.count() < 1.5) break;
    const double doubt = settled ? 0.03 + 0.06 / std::sqrt(seen.count()) : 0.1;
    forms.push_back({.width_mean = std::clamp(seen.width_mean(), 1.0, 1.0 * widest_template),
                     .width_variance = seen.width_variance() + std::pow(doubt * seen.width_mean(), 2) + 0.15,
                     .samples = static_cast<std::size_t>(std::max(std::lround(seen.count()), 1L)),
                     .logits = seen.fit(prior.forms.front().logits, settled ? 0.015 : 0.1)});
  }
  return forms;
}

}  // namespace urchin::print
