#include "core/cloud/local_positions.hpp"

#include <cmath>

#include "tests/support/clouds.hpp"
#include "tests/support/suite.hpp"

namespace urchin::test {
namespace {

/// Points at the given x, with y and z zero.
cloud::LocalPositions localise_along_x(const std::vector<double>& xs) {
  cloud::PointCloud points;
  points.points.rows = xs.size();
  for (const std::string_view name : cloud::position_names) {
    Field field{.name = std::string(name), .type = ScalarType::float64};
    for (const double x : xs) field.push_back(name == "x" ? x : 0);
    points.points.add(std::move(field));
  }
  return cloud::localise(points, Progress());
}

std::vector<double> steps_from(double start, double step) {
  std::vector<double> xs(1000);
  for (std::size_t index = 0; index < xs.size(); ++index)
    xs[index] = start + step * static_cast<double>(index);
  return xs;
}

double world_x(const cloud::LocalPositions& local, std::size_t row) {
  return local.origin[0] + local.unit * local.points[row].x;
}

}  // namespace

class LocalPositionsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void survey_millimetres_survive_even_beside_an_outlier_at_zero() {
    std::vector<double> xs = steps_from(5400000.001, 0.001);
    xs.push_back(0);
    const auto local = localise_along_x(xs);
    for (std::size_t row = 0; row < 1000; ++row) QCOMPARE_LT(std::abs(world_x(local, row) - xs[row]), 1e-7);
    QVERIFY(is_finite(local.points.back()));
    QCOMPARE_LT(local.bulk.longest_side() * local.unit, 1.0);
  }

  void any_scale_comes_to_about_one() {
    for (const double step : {1e-200, 1e-30, 1.0, 1e30, 1e200}) {
      const float side = localise_along_x(steps_from(0, step)).bulk.longest_side();
      QVERIFY(side >= 1 && side < 2.1F);
    }
  }

  void floats_around_zero_are_not_rounded_again() {
    const auto points = cloud::cloud_from_positions(sphere(1000, {0.2F, -0.3F, 0}, 7, 1).positions);
    QCOMPARE(cloud::localise(points, Progress()).rounding, 0.0);
  }

  void no_data_markers_become_nan_and_move_nothing_else() {
    std::vector<double> xs = steps_from(100, 0.1);
    const auto clean = localise_along_x(xs);
    xs.insert(xs.end(), {NAN, INFINITY, -3.4e38});
    const auto local = localise_along_x(xs);
    QVERIFY(std::equal(clean.points.begin(), clean.points.end(), local.points.begin()));
    QCOMPARE(std::ranges::count_if(local.points, is_finite), 1000);
  }
};

const auto local_positions_suite = Registration::of<LocalPositionsTest>("local_positions");

}  // namespace urchin::test

#include "local_positions_test.moc"
