#include "core/hash/principal_axes.hpp"

#include <algorithm>

#include <Eigen/Eigenvalues>
#include <Eigen/QR>

#include "core/hash/algebra.hpp"

namespace urchin::hash {

namespace {

double order_statistic(Eigen::VectorXd values, Eigen::Index rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

/// One vector of "no data" markers would otherwise decide the mean and the first axis.
Eigen::MatrixXd without_outliers(const Eigen::MatrixXd& vectors) {
  const auto some =
      vectors(Eigen::placeholders::all, Eigen::seq(0, vectors.cols() - 1, vectors.cols() / 256 + 1));
  Eigen::VectorXd middle(vectors.rows());
  for (Eigen::Index row = 0; row < middle.size(); ++row)
    middle[row] = order_statistic(some.row(row), some.cols() / 2);
  const Eigen::VectorXd distances = (vectors.colwise() - middle).colwise().norm();
  const double farthest = 10 * order_statistic(distances, distances.size() * 98 / 100);
  std::vector<Eigen::Index> kept;
  for (Eigen::Index column = 0; column < distances.size(); ++column) {
    if (distances[column] <= farthest || farthest == 0) kept.push_back(column);
  }
  return vectors(Eigen::placeholders::all, kept);
}

}  // namespace

CentredSample sample_of(const VectorSet& set, const Progress& progress, Metric metric) {
  constexpr std::size_t most_values = std::size_t{1} << 21U;
  const std::size_t dimensions = set.dimensions();
  const std::size_t count =
      std::min(set.size(), std::clamp<std::size_t>(most_values / dimensions, 512, 16'384));
  Eigen::MatrixXd vectors(dimensions, count);
  // One from each stretch, at a random place in it, as a set may repeat with any period.
  std::mt19937_64 engine(set.size());
  for (std::size_t index = 0; index < count; ++index) {
    progress.throw_if_cancelled();
    const std::size_t first = index * set.size() / count;
    const std::size_t length = (index + 1) * set.size() / count - first;
    set.read(first + engine() % length, {vectors.data() + index * dimensions, dimensions});
    if (metric == Metric::cosine) vectors.col(static_cast<Eigen::Index>(index)).stableNormalize();
  }
  vectors = without_outliers(vectors);
  const Eigen::VectorXd mean = vectors.rowwise().mean();
  vectors.colwise() -= mean;
  const double largest = vectors.cwiseAbs().maxCoeff();
  CentredSample sample{{mean.begin(), mean.end()}, largest > 0 ? largest : 1};
  sample.values.reserve(count * dimensions);
  for (const double value : vectors.reshaped())
    sample.values.push_back(static_cast<float>(value / sample.unit));
  return sample;
}

/// By subspace iteration, which never forms the covariance and so suits any number of dimensions.
PrincipalAxes principal_axes(const CentredSample& sample, std::size_t count, const Progress& progress) {
  using Eigen::MatrixXf;
  constexpr std::size_t rounds = 8;
  constexpr Eigen::Index oversampling = 16;  // the last of those iterated converge slowly
  const auto vectors = matrix_of(sample);
  const Eigen::Index wanted = std::min(static_cast<Eigen::Index>(count), vectors.rows());
  const Eigen::Index width = std::min(wanted + oversampling, vectors.rows());

  MatrixXf basis;
  MatrixXf stretched = gaussian_matrix(vectors.rows(), width, 0);
  for (std::size_t round = 0; round < (width < vectors.rows() ? rounds : 1); ++round) {
    progress.advance(round, rounds);
    basis = stretched.householderQr().householderQ() * MatrixXf::Identity(vectors.rows(), width);
    stretched = sum_over_columns(
        vectors, width, [&](const auto& block) { return MatrixXf(block * (block.transpose() * basis)); });
  }
  const Eigen::SelfAdjointEigenSolver<MatrixXf> within(MatrixXf(basis.transpose() * stretched));
  const double total = std::max(vectors.cast<double>().squaredNorm(), 1.0);
  PrincipalAxes found;
  for (Eigen::Index index = width - 1; index >= width - wanted; --index) {
    const Eigen::VectorXf axis = basis * within.eigenvectors().col(index);
    found.axes.insert(found.axes.end(), axis.begin(), axis.end());
    found.shares.push_back(static_cast<float>(std::clamp(within.eigenvalues()[index] / total, 0.0, 1.0)));
  }
  return found;
}

}  // namespace urchin::hash
