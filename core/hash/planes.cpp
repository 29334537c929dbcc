#include "core/hash/planes.hpp"

#include <algorithm>
#include <format>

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

/// Rounded to bytes, which costs no recall and lets the tensor cores work exactly.
std::vector<double> quantised_normals(const MatrixXf& columns) {
  std::vector<double> normals;
  for (const auto& column : columns.colwise()) {
    const double largest = std::max<double>(column.cwiseAbs().maxCoeff(), 1e-30);
    for (const float value : column) normals.push_back(std::round(value / largest * 127));
  }
  return normals;
}

Planes planes_in(const std::filesystem::path& path, const VectorSet& base, const Progress& progress,
                 Notes& notes) {
  const VectorSet rows(path, progress, notes);
  if (rows.size() != plane_count || rows.dimensions() != base.dimensions()) {
    throw FileError(path, std::format("planes for {} must be {} × {}, a row for each, and these are {} × {}",
                                      base.path().filename().string(), plane_count, base.dimensions(),
                                      rows.size(), rows.dimensions()));
  }
  Planes planes{.normals = std::vector<double>(plane_count * rows.dimensions())};
  for (std::size_t plane = 0; plane < plane_count; ++plane)
    rows.read(plane, std::span(planes.normals).subspan(plane * rows.dimensions(), rows.dimensions()));
  return planes;
}

}  // namespace

Planes planes_for(const VectorSet& base, const PlaneOptions& options, const Progress& progress,
                  Notes& notes) {
  if (options.kind == PlaneKind::own) return planes_in(options.file, base, progress, notes);
  const auto random_normals = [&] {
    return gaussian_matrix(static_cast<Eigen::Index>(base.dimensions()), plane_count, options.seed);
  };
  if (options.kind == PlaneKind::random)
    return {options.kind, options.seed, quantised_normals(random_normals())};

  const CentredSample sample = sample_of(base, progress);
  Planes planes{options.kind, options.seed,
                quantised_normals(options.kind == PlaneKind::itq ? itq_normals(sample, options.seed, progress)
                                                                 : random_normals())};
  for (std::size_t plane = 0; plane < plane_count; ++plane)
    planes.thresholds.at(plane) =
        projection(sample.mean.data(), planes.normal(plane).data(), base.dimensions());
  return planes;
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
