#include "core/hash/planes.hpp"

#include <algorithm>
#include <format>

#include <Eigen/QR>
#include <Eigen/SVD>

#include "core/error.hpp"
#include "core/hash/algebra.hpp"

namespace urchin::hash {
namespace {

using Eigen::MatrixXf;

/// The matrix with orthonormal rows that is nearest to this one.
MatrixXf nearest_rotation(const MatrixXf& matrix) {
  const Eigen::JacobiSVD<MatrixXf, Eigen::ComputeThinU | Eigen::ComputeThinV> svd(matrix);
  return svd.matrixU() * svd.matrixV().transpose();
}

std::size_t distinct_codes(const MatrixXf& reduced, const MatrixXf& rotation) {
  const MatrixXf sides = rotation.transpose() * reduced;
  std::vector<Code> codes;
  for (const auto& column : sides.colwise()) {
    Code& code = codes.emplace_back(0);
    for (const float side : column) code = 2 * code + (side > 0 ? 1 : 0);
  }
  return count_distinct(std::move(codes));
}

/// Iterative quantisation, after Gong and Lazebnik: turns the principal axes until the sample lies near the
/// corners of the cube. With under 64 dimensions, the rotation also spreads them over 64 planes.
MatrixXf itq_normals(const CentredSample& sample, std::uint64_t seed, const Progress& progress) {
  constexpr std::size_t rounds = 24;
  const PrincipalAxes principal = principal_axes(sample, plane_count, progress);
  const auto vectors = matrix_of(sample);
  const Eigen::Map<const MatrixXf> axes(principal.axes.data(), vectors.rows(),
                                        static_cast<Eigen::Index>(principal.shares.size()));
  const MatrixXf reduced = axes.transpose() * vectors;
  const MatrixXf start = nearest_rotation(gaussian_matrix(axes.cols(), plane_count, seed));
  MatrixXf rotation = start;
  for (std::size_t round = 0; round < rounds; ++round) {
    progress.advance(round, rounds);
    rotation = nearest_rotation(sum_over_columns(reduced, plane_count, [&](const auto& block) {
      const MatrixXf corners =
          (block.transpose() * rotation).unaryExpr([](float side) { return std::copysign(1.0F, side); });
      return MatrixXf(block * corners);
    }));
  }
  // Where the vectors fill few dimensions, the rounds lay many planes on one another.
  const bool collapsed = 10 * distinct_codes(reduced, rotation) < 9 * distinct_codes(reduced, start);
  return axes * (collapsed ? start : rotation);
}

/// For longer codes, on which the rounds gain nothing: the principal axes, spread evenly over the planes.
MatrixXf turned_axes(const CentredSample& sample, std::size_t planes, std::uint64_t seed,
                     const Progress& progress) {
  const PrincipalAxes principal = principal_axes(sample, planes, progress);
  const auto count = static_cast<Eigen::Index>(principal.shares.size());
  const auto rows = static_cast<Eigen::Index>(planes);
  const MatrixXf rotation =
      gaussian_matrix(rows, count, seed).householderQr().householderQ() * MatrixXf::Identity(rows, count);
  return Eigen::Map<const MatrixXf>(principal.axes.data(), matrix_of(sample).rows(), count) *
         rotation.transpose();
}

/// Rounded to bytes, which costs no recall and lets the tensor cores work exactly.
std::vector<double> quantised_normals(const MatrixXf& columns) {
  std::vector<double> normals;
  for (const auto& column : columns.colwise()) {
    const double largest = std::max<double>(column.cwiseAbs().maxCoeff(), 1e-30);
    for (const float value : column) normals.push_back(std::round(value / largest * 127));
  }
  return normals;
}

std::vector<double> normals_in(const PlaneOptions& options, const VectorSet& base, const Progress& progress,
                               Notes& notes) {
  const VectorSet rows(options.file, progress, notes);
  const std::size_t wanted = plane_count * words_in(options.size);
  const bool is_longer_code = options.size == CodeSize::bits_64 && (rows.size() == 128 || rows.size() == 256);
  if ((rows.size() != wanted && !is_longer_code) || rows.dimensions() != base.dimensions()) {
    throw FileError(options.file,
                    std::format("planes for {} must be {} × {}, a row for each, and these are {} × {}",
                                base.path().filename().string(), wanted, base.dimensions(), rows.size(),
                                rows.dimensions()));
  }
  std::vector<double> normals(rows.size() * rows.dimensions());
  for (std::size_t plane = 0; plane < rows.size(); ++plane)
    rows.read(plane, std::span(normals).subspan(plane * rows.dimensions(), rows.dimensions()));
  return normals;
}

}  // namespace

CodePlanes code_planes_for(const VectorSet& base, const PlaneOptions& options, const Progress& progress,
                           Notes& notes) {
  const std::size_t dimensions = base.dimensions();
  const std::size_t bits = plane_count * words_in(options.size);
  CodePlanes made{{}, std::vector<double>(dimensions)};
  const auto random_normals = [&] {
    return gaussian_matrix(static_cast<Eigen::Index>(dimensions), static_cast<Eigen::Index>(bits),
                           options.seed);
  };
  std::vector<double> normals;
  if (options.kind == PlaneKind::own) {
    normals = normals_in(options, base, progress, notes);
  } else if (options.kind == PlaneKind::random) {
    normals = quantised_normals(random_normals());
  } else {
    const CentredSample sample = sample_of(base, progress, options.metric);
    const auto learned = [&] {
      return bits == plane_count ? itq_normals(sample, options.seed, progress)
                                 : turned_axes(sample, bits, options.seed, progress);
    };
    normals = quantised_normals(options.kind == PlaneKind::itq ? learned() : random_normals());
    made.centre = sample.mean;
  }
  for (std::span<const double> left = normals; !left.empty(); left = left.subspan(plane_count * dimensions)) {
    const auto own = left.first(plane_count * dimensions);
    Planes& planes = made.words.emplace_back(options.kind, options.kind == PlaneKind::own ? 0 : options.seed,
                                             std::vector(own.begin(), own.end()));
    for (std::size_t plane = 0; plane < plane_count; ++plane)
      planes.thresholds.at(plane) = projection(made.centre.data(), planes.normal(plane).data(), dimensions);
  }
  return made;
}

Planes planes_for(const VectorSet& base, const PlaneOptions& options, const Progress& progress,
                  Notes& notes) {
  CodePlanes made = code_planes_for(base, options, progress, notes);
  if (made.words.size() > 1 || options.metric != Metric::euclidean)
    throw Error("one set of planes serves only codes of 64 bits and Euclidean distances");
  return std::move(made.words.front());
}

std::size_t count_distinct(std::vector<Code> codes) {
  std::ranges::sort(codes);
  return codes.size() - std::ranges::unique(codes).size();
}

Encoding encoding_of(const Planes& planes, std::span<const double> vector) {
  Encoding encoding;
  for (std::size_t plane = 0; plane < plane_count; ++plane) {
    const double* const normal = planes.normal(plane).data();
    const double along = projection(vector.data(), normal, vector.size());
    const double length = std::sqrt(projection(normal, normal, vector.size()));
    if (along > planes.thresholds.at(plane)) encoding.code |= bit_of(plane);
    if (length > 0) encoding.margins.at(plane) = std::abs(along - planes.thresholds.at(plane)) / length;
  }
  return encoding;
}

}  // namespace urchin::hash
