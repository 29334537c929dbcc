#include "core/print/font/forms.hpp"

#include <cmath>

#include <Eigen/Core>

#include "core/print/font/glyph_fit.hpp"

namespace urchin::print {
namespace {

constexpr int grid_columns = 8;
constexpr int grid_rows = strip_rows / 2;

/// The ink on a coarse grid, where a shift of a pixel or a bolder stroke changes little; and the width.
Eigen::VectorXd features_of(const GlyphSample& sample) {
  Eigen::VectorXd features = Eigen::VectorXd::Zero(grid_columns * grid_rows + 1);
  const auto width = static_cast<double>(sample.columns.size());
  for (std::size_t column = 0; column < sample.columns.size(); ++column) {
    const double across = (static_cast<double>(column) + 0.5) / width * grid_columns - 0.5;
    for (int row = 0; row < strip_rows; ++row) {
      if (((sample.columns[column].black >> row) & 1U) == 0) continue;
      const double down = (row + sample.offset - 0.5) / 2;
      for (int x = 0; x < grid_columns; ++x) {
        for (int y = std::max(static_cast<int>(down) - 1, 0);
             y < std::min(static_cast<int>(down) + 3, grid_rows); ++y)
          features[x * grid_rows + y] +=
              std::max(1.5 - std::abs(x - across), 0.0) * std::max(1.5 - std::abs(y - down), 0.0);
      }
    }
  }
  features.normalize();
  features[features.size() - 1] = 0.5 * std::log(width);
  return features;
}

/// Two-means from the principal axis. Which lie in the second group; nothing if the groups are not distinct.
std::vector<bool> second_cluster(Eigen::MatrixXd features) {
  const auto count = static_cast<double>(features.cols());
  features.colwise() -= Eigen::VectorXd(features.rowwise().mean());
  Eigen::Index farthest = 0;
  features.colwise().squaredNorm().maxCoeff(&farthest);
  Eigen::VectorXd axis = features.col(farthest);
  for (int round = 0; round < 12; ++round) axis = (features * (features.transpose() * axis)).normalized();
  double boundary = 0;
  Eigen::ArrayXd second;
  for (int round = 0; round < 12; ++round) {
    second = ((features.transpose() * axis).array() > boundary).cast<double>();
    if (std::min(second.sum(), count - second.sum()) < 3) return {};
    const Eigen::VectorXd high = features * second.matrix() / second.sum();
    const Eigen::VectorXd low = -high * second.sum() / (count - second.sum());
    axis = high - low;
    boundary = axis.dot(high + low) / 2;
  }
  // The means of a few sightings differ by chance, by their scatter over their number.
  const double sizes = second.sum() * (count - second.sum()) / count;
  const double scatter = (features.squaredNorm() - sizes * axis.squaredNorm()) / (count - 2);
  if (axis.squaredNorm() - scatter / sizes < std::max(1.5 * scatter, 0.1)) return {};
  return {second.begin(), second.end()};
}

}  // namespace

void split_forms(std::span<GlyphSample> samples) {
  const std::size_t forms = std::ranges::max(samples, {}, &GlyphSample::form).form + 1;
  std::size_t next = forms;
  for (std::size_t form = 0; form < forms && next < most_forms; ++form) {
    std::vector<GlyphSample*> own;
    for (GlyphSample& sample : samples) {
      if (sample.form == form) own.push_back(&sample);
    }
    if (own.size() < 6) continue;
    Eigen::MatrixXd features(grid_columns * grid_rows + 1, own.size());
    for (Eigen::Index index = 0; index < features.cols(); ++index)
      features.col(index) = features_of(*own[static_cast<std::size_t>(index)]);
    const std::vector<bool> second = second_cluster(std::move(features));
    for (std::size_t index = 0; index < second.size(); ++index) {
      if (second[index]) own[index]->form = next;
    }
    next += second.empty() ? 0U : 1U;
  }
}

std::vector<Form> forms_from(std::span<const GlyphSample> samples, const Glyph& prior, bool narrow_widths) {
  std::vector<GlyphStatistics> statistics(most_forms);
  // Templates are learned at full contrast, so that the weaker exposures are left for worn type.
  for (const GlyphSample& sample : samples)
    statistics.at(sample.form).add(sample.columns, sample.offset, sample.weight);
  std::ranges::stable_sort(statistics, std::greater(), &GlyphStatistics::count);
  std::vector<Form> forms;
  for (const GlyphStatistics& seen : statistics) {
    if (!forms.empty() && seen.count() < 1.5) break;
    const double relative_deviation = narrow_widths ? 0.03 + 0.06 / std::sqrt(seen.count()) : 0.1;
    forms.push_back(
        {.width_mean = std::clamp(seen.width_mean(), 1.0, 1.0 * widest_template),
         .width_variance = seen.width_variance() + std::pow(relative_deviation * seen.width_mean(), 2) + 0.15,
         .samples = static_cast<std::size_t>(std::max(std::lround(seen.count()), 1L)),
         .logits = seen.fit(prior.forms.front().logits, narrow_widths ? 0.015 : 0.1)});
  }
  return forms;
}

}  // namespace urchin::print
