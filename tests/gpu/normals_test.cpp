#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/gpu/helpers.hpp"

namespace urchin::test {
namespace {

Positions flat_grid(Vec3 across, Vec3 along) {
  Positions positions;
  for (int row = 0; row < 20; ++row) {
    for (int column = 0; column < 20; ++column) {
      positions.push_back(Vec3{0.3F, 0.7F, -1.1F} + across * (0.1F * static_cast<float>(row)) +
                          along * (0.1F * static_cast<float>(column)));
    }
  }
  return positions;
}

/// `crowding` above 1 moves the points towards the hole.
SampledSurface torus(std::size_t count, float crowding) {
  constexpr float pi = std::numbers::pi_v<float>;
  Random random(3);
  SampledSurface surface;
  for (std::size_t index = 0; index < count; ++index) {
    const float around = 2 * pi * random.uniform();
    const float from_hole = pi * std::pow(random.uniform(), crowding) * (index % 2 == 0 ? 1.0F : -1.0F);
    const Vec3 radial{std::cos(around), std::sin(around), 0};
    surface.normals.push_back(radial * -std::cos(from_hole) + Vec3{0, 0, std::sin(from_hole)});
    surface.positions.push_back(radial + surface.normals.back() * 0.3F);
  }
  return surface;
}

}  // namespace

class NormalsTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void a_spheres_normals_are_radial_unit_vectors() {
    const SampledSurface surface = sphere(20'000, {1, 2, 3}, 2, 1);
    const Positions normals = normals_of(compute(surface.positions));
    for (std::size_t row = 0; row < normals.size(); ++row) {
      QCOMPARE_GT(dot(normals[row], surface.normals[row]), 0.998F);
      QCOMPARE_LT(std::abs(dot(normals[row], normals[row]) - 1), 1e-6F);
    }
  }

  void curvature_is_the_smallest_eigenvalues_share() {
    // Six points at 3, 2 and 1 along the axes have variances as 9 : 4 : 1.
    const Positions star{{3, 0, 0}, {-3, 0, 0}, {0, 2, 0}, {0, -2, 0}, {0, 0, 1}, {0, 0, -1}};
    for (const cloud::Plane& plane : compute(star, {.k = 5}).planes.download()) {
      QCOMPARE_LT(std::abs(plane.curvature - 1.0F / 14), 1e-5F);
      QCOMPARE_GT(std::abs(plane.normal.z), 0.99999F);
    }
  }

  void flat_grids_get_exact_normals() {
    constexpr Vec3 x{1, 0, 0};
    constexpr Vec3 y{0, 1, 0};
    constexpr Vec3 z{0, 0, 1};
    QCOMPARE(std::ranges::count(normals_of(compute(flat_grid(x, y))), z), 400);
    QCOMPARE(std::ranges::count(normals_of(compute(flat_grid(x, z))), y), 400);
    QCOMPARE(std::ranges::count(normals_of(compute(flat_grid(y, z))), x), 400);
  }

  void lines_and_piles_get_no_normal() {
    const auto line = [](int count, Vec3 start, float step) {
      Positions positions;
      for (int index = 0; index < count; ++index)
        positions.push_back(start + Vec3{0.1F, 0.7F, 0.3F} * (step * static_cast<float>(index)));
      return positions;
    };
    for (const Positions& positions : {line(10, zero, 1), line(3000, {1, 1, 1}, 3e-6F),
                                       line(50, {1, 2, 3}, 0), line(2, zero, 1), line(1, zero, 1)}) {
      const auto result = compute(positions);
      QCOMPARE(result.invalid_normals, positions.size());
      QVERIFY(result.forest && result.forest->component_count == 0);
      QVERIFY(normals_of(result) == Positions(positions.size(), zero));
    }
  }

  void rows_that_are_not_finite_change_no_others() {
    Positions positions = sphere(2000, zero, 1, 2).positions;
    Positions expected = normals_of(compute(positions));
    for (const auto& [row, position] :
         {std::pair{5, Vec3{NAN, 0, 0}}, std::pair{900, Vec3{0, 0, infinity}}}) {
      positions.insert(positions.begin() + row, position);
      expected.insert(expected.begin() + row, zero);
    }
    const auto result = compute(positions);
    QCOMPARE(result.invalid_normals, 2U);
    QVERIFY(normals_of(result) == expected);
    VERIFY_CONTAINS(QString::fromStdString(cloud::notes_on(result, 0).at(0)), "2 rows");
  }

  void two_spheres_are_two_outward_components() {
    for (unsigned seed = 0; seed < 8; ++seed) {
      const SampledSurface surface =
          joined(sphere(500, zero, 1, seed), sphere(500, {100, 0, 0}, 1, seed + 50));
      const auto result = compute(surface.positions, {.k = 10});
      QVERIFY(result.forest && result.forest->component_count == 2);
      QCOMPARE(percent_agreeing(normals_of(result), surface.normals), 100.0);
    }
  }

  void a_torus_faces_its_hole_even_when_most_points_lie_there() {
    QCOMPARE(percent_right(torus(10'000, 1)), 100.0);
    QCOMPARE_GT(percent_right(torus(60'000, 3)), 99.9);
  }

  void a_cylinder_with_exactly_flat_caps_faces_out() {
    SampledSurface cylinder;
    for (int ring = 0; ring <= 40; ++ring) {
      for (int spoke = 0; spoke < 120; ++spoke) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(spoke) / 60;
        cylinder.normals.push_back({std::cos(angle), std::sin(angle), 0});
        cylinder.positions.push_back(cylinder.normals.back() +
                                     Vec3{0, 0, static_cast<float>(ring - 20) / 20});
        if (ring % 40 == 0)
          cylinder.normals.back().z = cylinder.positions.back().z;  // a rim is on both faces
      }
    }
    for (const float end : {-1.0F, 1.0F}) {
      for (const Vec3 point : flat_grid({0.65F, 0, 0}, {0, 0.65F, 0})) {
        cylinder.positions.push_back({(point.x - 0.92F) * 1.1F, (point.y - 1.32F) * 1.1F, end});
        cylinder.normals.push_back({0, 0, end});
      }
    }
    QCOMPARE(percent_right(cylinder), 100.0);
  }

  void a_valley_faces_up() {
    Random random(4);
    SampledSurface valley;
    for (int index = 0; index < 5000; ++index) {
      const Vec3 place = random.in_cube() - Vec3{0.5F, 0.5F, 0};
      valley.positions.push_back({place.x, place.y, place.x * place.x});
      valley.normals.push_back({-2 * place.x, 0, 1});
    }
    QCOMPARE(percent_right(valley), 100.0);
  }

  void half_a_ball_faces_outward_whichever_way_it_lies() {
    const SampledSurface ball = sphere(8000, zero, 1, 5);
    for (const Vec3 pole : {Vec3{0, 0, -1}, Vec3{0, 0, 1}, Vec3{-1, 0, 0}}) {
      SampledSurface half;
      std::ranges::copy_if(ball.positions, std::back_inserter(half.positions),
                           [pole](Vec3 point) { return dot(point, pole) > 0; });
      half.normals = half.positions;
      QCOMPARE(percent_right(half), 100.0);
    }
  }

  void outliers_do_not_turn_a_solid_inside_out() {
    for (unsigned seed = 0; seed < 8; ++seed) {
      SampledSurface surface = sphere(10'000, zero, 1, seed);
      Random random(seed);
      for (int outlier = 0; outlier < 100; ++outlier)
        surface.positions.push_back(random.direction() * (2 + 30 * random.uniform()));
      QCOMPARE(percent_right(surface), 100.0);
    }
  }

  void the_built_in_samples_come_out_right() {
    const std::array<std::size_t, 3> components{1, 4, 25};
    for (std::size_t index = 0; index < components.size(); ++index) {
      const cloud::Sample& sample = cloud::samples()[index];
      const SampledSurface surface = sample.generate(sample.points);
      const auto result = compute(surface.positions);
      QCOMPARE(result.forest ? result.forest->component_count : 0, components[index]);
      QCOMPARE_GT(percent_agreeing(normals_of(result), surface.normals), 99.99);
    }
  }

  void every_run_on_either_back_end_gives_the_same_bytes_data() { add_distribution_rows(); }
  void every_run_on_either_back_end_gives_the_same_bytes() {
    const Positions positions = fetch_distribution(30'000, 6);
    const auto expected = compute(positions, {}, BackendChoice::cpu);
    for (int run = 0; run < 2; ++run) QVERIFY(same_results(compute(positions), expected));
  }

  void a_plane_whose_density_steps_gives_the_same_bytes() {
    Random random(7);
    Positions positions;
    for (int index = 0; index < 20'200; ++index) {
      const float x = random.uniform() + (index % 101 == 0 ? 1.0F : 0.0F);
      const float y = random.uniform();
      positions.push_back({x, y, 0.3F * x + 0.2F * y});
    }
    const auto first = compute(positions);
    QCOMPARE(percent_agreeing(normals_of(first), Positions(positions.size(), {0, 0, 1})), 100.0);
    for (int run = 0; run < 4; ++run) QVERIFY(same_results(compute(positions), first));
  }

  void k_outside_its_range_is_refused() {
    for (const int k : {2, 129}) {
      VERIFY_CONTAINS(error_from([k] { compute(Positions(9, zero), {.k = k}); }), "from 3 to 128");
    }
  }
};

const auto normals_suite = Registration::of<NormalsTest>("normals");

}  // namespace urchin::test

#include "normals_test.moc"
