#include "gpu/align/pose.hpp"

#include <Eigen/SVD>

namespace urchin::align {
namespace {

using Rows = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>;

}  // namespace

Eigen::Vector3d vector_of(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

Vec3 rounded(const Eigen::Vector3d& vector) { return Vec3d{vector.x(), vector.y(), vector.z()}.rounded(); }

Pose pose_of(const Matrix& matrix) {
  Pose pose = Pose::Identity();
  pose.affine() = Rows::Map(matrix.data());
  return pose;
}

Matrix matrix_of(const Pose& pose) {
  Matrix matrix{};
  Rows::Map(matrix.data()) = pose.affine();
  return matrix;
}

Motion motion_of(const Pose& pose) {
  const auto row = [&pose](int index) { return rounded(pose.linear().row(index)); };
  return {{row(0), row(1), row(2)}, rounded(pose.translation())};
}

double scale_of(const Pose& pose) { return pose.linear().col(0).norm(); }

Pose pose_of(const Twist& twist, const Eigen::Vector3d& centre) {
  const Eigen::Quaterniond turn(1, twist[0] / 2, twist[1] / 2, twist[2] / 2);
  Pose pose = Pose::Identity();
  pose.linear() = turn.normalized().toRotationMatrix() * std::exp(twist[6]);
  pose.translation() = centre + twist.segment<3>(3) - pose.linear() * centre;
  return pose;
}

Twist twist_of(const Pose& pose, const Eigen::Vector3d& centre) {
  const Eigen::AngleAxisd turn(Eigen::Matrix3d(pose.linear() / scale_of(pose)));
  Twist twist;
  twist << turn.axis() * turn.angle(), pose * centre - centre, std::log(scale_of(pose));
  return twist;
}

Pose pose_between(const Eigen::Vector3d& moving_mean, const Eigen::Vector3d& fixed_mean,
                  const Eigen::Matrix3d& products, double moving_variance, bool scales) {
  const Eigen::JacobiSVD<Eigen::Matrix3d> parts(products, Eigen::ComputeFullU | Eigen::ComputeFullV);
  const Eigen::Vector3d signs(1, 1, (parts.matrixU() * parts.matrixV()).determinant() < 0 ? -1 : 1);
  Pose pose = Pose::Identity();
  pose.linear() = parts.matrixU() * signs.asDiagonal() * parts.matrixV().transpose();
  if (scales) pose.linear() *= (pose.linear().transpose() * products).trace() / moving_variance;
  pose.translation() = fixed_mean - pose.linear() * moving_mean;
  return pose;
}

double Extent::between(const Pose& a, const Pose& b) const {
  const Eigen::Matrix3d change = a.linear() - b.linear();
  return std::sqrt((a * mean - b * mean).squaredNorm() + (change * covariance).cwiseProduct(change).sum());
}

Extent extent_of(std::span<const Site> sites) {
  // Far outliers are left out: they are on borders, and their neighbours are far too.
  std::vector<float> reaches(sites.size());
  std::ranges::transform(sites, reaches.begin(), [](const Site& site) { return std::abs(site.reach); });
  std::ranges::sort(reaches);
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  Eigen::Matrix3d products = Eigen::Matrix3d::Zero();
  double count = 0;
  for (const Site& site : sites) {
    if (std::abs(site.reach) > 3 * reaches[reaches.size() / 2]) continue;
    sum += vector_of(site.position);
    products += vector_of(site.position) * vector_of(site.position).transpose();
    ++count;
  }
  return {sum / count, (products - sum * sum.transpose() / count) / count};
}

std::optional<Matrix> motion_of_pairs(std::span<const std::array<Vec3d, 2>> pairs, bool scales) {
  std::array<Eigen::Vector3d, 2> means{Eigen::Vector3d::Zero(), Eigen::Vector3d::Zero()};
  const auto end_of = [](Vec3d end) { return Eigen::Vector3d(end.x, end.y, end.z); };
  for (const auto& pair : pairs) {
    for (std::size_t end = 0; end < 2; ++end)
      means[end] += end_of(pair[end]) / static_cast<double>(pairs.size());
  }
  Eigen::Matrix3d products = Eigen::Matrix3d::Zero();
  double variance = 0;
  for (const auto& [moving, fixed] : pairs) {
    products += (end_of(fixed) - means[1]) * (end_of(moving) - means[0]).transpose();
    variance += (end_of(moving) - means[0]).squaredNorm();
  }
  // The second invariant vanishes beside the first if there is only one direction.
  const Eigen::Matrix3d square = products.transpose() * products / products.squaredNorm();
  const bool spans_a_plane = 1 - square.squaredNorm() > 1e-8;
  if (!spans_a_plane) return std::nullopt;
  return matrix_of(pose_between(means[0], means[1], products, variance, scales));
}

}  // namespace urchin::align
