// The rows of θ do not interact, so the fit is thirty logistic regressions of thirty unknowns each, and
// Newton's method solves them outright.

#include "core/print/font/glyph_fit.hpp"

#include <cmath>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include "core/print/font/glyph_model.hpp"

namespace urchin::print {
namespace {

Eigen::VectorXd logistic_regression(const Eigen::MatrixXd& design, const Eigen::ArrayXd& black,
                                    const Eigen::ArrayXd& seen, const Eigen::VectorXd& prior,
                                    double regularisation) {
  const auto cost = [&](const Eigen::VectorXd& theta) {
    const Eigen::ArrayXd logits = design * theta;
    return (seen * (logits.max(0) + (1 + (-logits.abs()).exp()).log()) - black * logits).sum() +
           regularisation * (theta - prior).squaredNorm();
  };
  Eigen::VectorXd theta = prior;
  double now = cost(theta);
  for (int round = 0; round < 30; ++round) {
    const Eigen::ArrayXd probabilities = 1 / (1 + (-(design * theta).array()).exp());
    const Eigen::VectorXd gradient =
        design.transpose() * (seen * probabilities - black).matrix() + 2 * regularisation * (theta - prior);
    Eigen::MatrixXd hessian =
        design.transpose() * (seen * probabilities * (1 - probabilities)).matrix().asDiagonal() * design;
    hessian.diagonal().array() += 2 * regularisation;
    Eigen::VectorXd step = hessian.ldlt().solve(gradient);
    if (gradient.dot(step) < 1e-3) break;
    double next = cost(theta - step);
    for (int halving = 0; halving < 30 && next > now; ++halving) next = cost(theta - (step /= 2));
    theta -= step;
    now = next;
  }
  return theta;
}

}  // namespace

void GlyphStatistics::add(std::span<const Column> columns, int offset, double weight) {
  const auto width = static_cast<int>(columns.size());
  const Image<double> none(width, strip_rows, 0);
  Counts& counts = counts_.try_emplace(width, none, none).first->second;
  for (int index = 0; index < width; ++index) {
    const Column& column = columns[static_cast<std::size_t>(index)];
    for (int row = 0; row < strip_rows; ++row) {
      const int target = std::clamp(row + offset, 0, strip_rows - 1);
      counts.black(index, target) += weight * ((column.black >> row) & 1U);
      counts.seen(index, target) += weight * (((column.black | column.white) >> row) & 1U);
    }
  }
  count_ += weight;
  widths_ += weight * width;
  squared_widths_ += weight * width * width;
}

Logits GlyphStatistics::fit(const Logits& prior, double regularisation) const {
  Eigen::Index size = 0;
  for (const auto& [width, counts] : counts_) size += width;
  Eigen::MatrixXd design(size, widest_template);
  Eigen::ArrayXXd black(size, strip_rows);
  Eigen::ArrayXXd seen(size, strip_rows);
  Eigen::Index next = 0;
  for (const auto& [width, counts] : counts_) {
    for (int column = 0; column < width; ++column, ++next) {
      const auto& weights = column_weights(width)[static_cast<std::size_t>(column)];
      design.row(next) = Eigen::RowVectorXd::Map(weights.data(), widest_template);
      for (int y = 0; y < strip_rows; ++y) {
        black(next, y) = counts.black(column, y);
        seen(next, y) = counts.seen(column, y);
      }
    }
  }
  design = (design.array() < 1e-9).select(0, design);  // denormal products are slow
  Logits logits = prior;
  auto table = Eigen::MatrixXf::Map(logits.data(), strip_rows, widest_template);
  for (int row = 0; row < strip_rows; ++row) {
    const Eigen::VectorXd theta = logistic_regression(design, black.col(row), seen.col(row),
                                                      table.row(row).cast<double>(), regularisation);
    // To a thousandth, which keeps font files short.
    table.row(row) =
        ((theta.array().max(-largest_logit).min(largest_logit) * 1000).round() / 1000).cast<float>();
  }
  return logits;
}

}  // namespace urchin::print
