#include <numbers>

#include "tests/gpu/helpers.hpp"
#include "tests/support/accuracy.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {
namespace {

using cloud::Basis;

SampledSurface hollow_ball(std::size_t count, float wall) {
  return joined(sphere(count / 2, zero, 1, 1), inside_out(sphere(count / 2, zero, 1 - wall, 2)));
}

/// Of a unit sphere, from the lower pole, where `spokes` points coincide. It is whole with `rings` + 1.
SampledSurface grid_of_angles(int spokes, int rings, int used_rings) {
  constexpr float pi = std::numbers::pi_v<float>;
  Positions points;
  for (int ring = 0; ring < used_rings; ++ring) {
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const float down = pi * static_cast<float>(ring) / static_cast<float>(rings);
      const float around = 2 * pi * static_cast<float>(spoke) / static_cast<float>(spokes);
      const float width = ring == rings ? 1e-16F : std::sin(down);
      points.push_back({width * std::cos(around), width * std::sin(around), -std::cos(down)});
    }
  }
  return {points, points};
}

cloud::Sampling sampling_of(const cloud::NormalsResult& result) {
  return result.sampling.value_or(cloud::Sampling());
}

}  // namespace

/// Default options, on positions alone.
class AutomaticTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void nested_shells_alternate() {
    const auto result = compute(joined(hollow_ball(16'000, 0.2F), sphere(3000, zero, 0.5F, 3)).positions);
    QCOMPARE(percent_agreeing(normals_of(result),
                              joined(hollow_ball(16'000, 0.2F), sphere(3000, zero, 0.5F, 3)).normals),
             100.0);
    QCOMPARE(reasoning_of(result).basis, Basis::solids);
    QCOMPARE(reasoning_of(result).solid_points, 19'000U);
  }

  void a_wall_has_two_sides_however_thin() {
    for (const float wall : {0.02F, 0.035F, 0.05F, 0.08F, 0.12F}) {
      QCOMPARE_GT(percent_right(hollow_ball(20'000, wall)), 99.5);
      QCOMPARE_GT(percent_right(cuboid(20'000, {zero, {2, 2, wall}}, 1)), 98.0);
    }
  }

  void a_noisy_wall_is_told_from_a_noisy_surface() {
    // The sides are four deviations apart, so 2.3% of the points outlier across the middle.
    const SampledSurface wall = disturbed(hollow_ball(40'000, 0.04F), 0.01F / 3.46F, 1);
    const auto result = compute(wall.positions);
    QCOMPARE_GT(percent_agreeing(normals_of(result), wall.normals), 96.0);
    QCOMPARE_GT(sampling_of(result).wall_points, 38'000U);

    for (const bool radial : {false, true}) {
      SampledSurface ball = sphere(40'000, zero, 1, 3);
      Random random(4);
      for (Vec3& position : ball.positions) {
        const Vec3 bounded = (random.in_cube() - Vec3{0.5F, 0.5F, 0.5F}) * 0.08F;
        position = position + (radial ? position * bounded.x : bounded);
      }
      QCOMPARE(percent_right(ball), 100.0);
    }
  }

  void noise_is_measured_and_averaged_out() {
    const SampledSurface ball = sphere(30'000, zero, 1, 1);
    const auto clean = compute(ball.positions);
    QCOMPARE(clean.typical_k(), 16U);
    QCOMPARE(sampling_of(clean).noise, 0.0F);
    QCOMPARE_LT(std::abs(sampling_of(clean).spacing / std::sqrt(12.57F / 30'000) - 1), 0.03F);

    const SampledSurface noisy = disturbed(ball, 0.03F / 3.46F, 1);
    const auto result = compute(noisy.positions);
    QCOMPARE_GT(result.typical_k(), 100U);
    QCOMPARE_LT(std::abs(sampling_of(result).noise / 0.03F - 1), 0.15F);
    QCOMPARE_GT(percent_agreeing(normals_of(result), noisy.normals), 99.98);
    QCOMPARE_LT(rms_degrees(normals_of(result), noisy.normals), 7.0);
    QCOMPARE_GT(rms_degrees(normals_of(compute(noisy.positions, {.k = 16})), noisy.normals), 38.0);
  }

  void noise_too_slight_to_be_measured_turns_no_point_over() {
    for (const float deviation : {0.001F, 0.002F, 0.0028F}) {
      const SampledSurface ball = disturbed(sphere(20'000, zero, 1, 5), deviation / 3.46F, 2);
      for (const auto mode : {cloud::Orientation::automatic, cloud::Orientation::vote}) {
        const auto result = compute(ball.positions, {.orientation = mode});
        QCOMPARE(sampling_of(result).noise, 0.0F);
        QCOMPARE(percent_agreeing(normals_of(result), ball.normals), 100.0);
      }
    }
  }

  void parts_that_touch_each_face_out() {
    SampledSurface parts;
    for (unsigned index = 0; index < 6; ++index) {
      const float level = 0.22F * static_cast<float>(index);
      parts = joined(parts, cuboid(6000, {{0, 0, level}, {1, 1, level + 0.19F}}, index));
    }
    QCOMPARE_GT(percent_right(disturbed(parts, 0, 1)), 95.0);
  }

  void uneven_density_does_not_pass_for_a_scanner() {
    Random random(1);
    const auto as_if_scanned = [&random](Vec3 point) {
      return random.uniform() * squared_distance(point, {0.6F, 0, 0}) < 0.15F;
    };
    QCOMPARE(percent_right(part_of(sphere(80'000, zero, 1, 1), as_if_scanned)), 100.0);
    const auto fading = [&random](Vec3 point) { return random.uniform() < std::exp(-point.x); };
    QCOMPARE_GT(percent_right(part_of(cuboid(80'000, {zero, {3, 0.4F, 0.02F}}, 1), fading)), 99.3);
  }

  void outliers_are_counted_and_have_no_say() {
    SampledSurface surface = hollow_ball(20'000, 0.2F);
    Random random(2);
    for (int outlier = 0; outlier < 200; ++outlier)
      surface.positions.push_back((random.in_cube() - Vec3{0.5F, 0.5F, 0.5F}) * 6);
    const auto result = compute(surface.positions);
    QCOMPARE(percent_agreeing(normals_of(result), surface.normals), 100.0);
    QCOMPARE_GT(sampling_of(result).strays, 150U);
    QCOMPARE_LE(sampling_of(result).strays, 200U);
  }

  void ground_and_roof_face_up() {
    const SampledSurface ground = rectangle(12'000, zero, {20, 0, 0}, {0, 20, 0}, 1);
    const SampledSurface roof = rectangle(1100, {4, 4, 5}, {6, 0, 0}, {0, 6, 0.8F}, 2);
    const SampledSurface wall = rectangle(800, {16, 5, 2}, {0, 8, 0}, {0, 0, 3}, 3);
    const auto in_the_open = [](Vec3 point) {
      return point.x < 4 || point.x > 10 || point.y < 4 || point.y > 10;
    };
    for (const SampledSurface& seen : {ground, part_of(ground, in_the_open)}) {
      const SampledSurface level = joined(seen, roof);
      const auto result = compute(joined(level, wall).positions);
      QCOMPARE(percent_agreeing(normals_of(result), level.normals), 100.0);
      QCOMPARE(reasoning_of(result).basis, Basis::above);
    }
  }

  void a_solid_above_the_ground_keeps_its_underside() {
    QCOMPARE(percent_right(joined(rectangle(20'000, {-3, -3, 0}, {6, 0, 0}, {0, 6, 0}, 1),
                                  sphere(3000, {0, 0, 1}, 0.6F, 2))),
             100.0);
  }

  void a_ball_in_a_bowl_is_no_cavity() {
    const SampledSurface bowl =
        part_of(sphere(12'000, zero, 1, 1), [](Vec3 point) { return point.z < 0.5F; });
    QCOMPARE(percent_right(joined(bowl, sphere(2000, {0, 0, -0.3F}, 0.4F, 2))), 100.0);
  }

  void a_ball_or_a_dome_on_a_grid_of_angles_is_no_scan() {
    for (const auto& [spokes, rings] :
         {std::pair{156, 78}, std::pair{128, 32}, std::pair{100, 20}, std::pair{24, 12}}) {
      QCOMPARE(percent_right(grid_of_angles(spokes, rings, rings + 1)), 100.0);
      QCOMPARE(percent_right(grid_of_angles(spokes, rings, 2 * rings / 3)), 100.0);
    }
  }

  void a_small_torus_is_no_layer_of_noise() {
    SampledSurface torus;
    for (int around = 0; around < 24; ++around) {
      for (int across = 0; across < 12; ++across) {
        const float u = 0.2618F * static_cast<float>(around);
        const float v = 0.5236F * static_cast<float>(across);
        torus.normals.push_back({std::cos(u) * std::cos(v), std::sin(u) * std::cos(v), std::sin(v)});
        torus.positions.push_back(Vec3{std::cos(u), std::sin(u), 0} + torus.normals.back() * 0.3F);
      }
    }
    QCOMPARE(percent_right(torus), 100.0);
  }

  void repeated_rows_get_the_normal_of_one() {
    const SampledSurface ball = sphere(1000, zero, 1, 1);
    SampledSurface repeated;
    for (int copy = 0; copy < 20; ++copy) repeated = joined(repeated, ball);
    const Positions expected = normals_of(compute(ball.positions));
    const auto result = compute(repeated.positions);
    QCOMPARE(result.placed_rows(), 20'000U);
    QCOMPARE(result.invalid_normals, 0U);
    const Positions normals = normals_of(result);
    for (std::size_t row = 0; row < normals.size(); ++row) QVERIFY(normals[row] == expected[row % 1000]);
    QCOMPARE(percent_right(repeated, {.pins = {{7005, ball.normals[5] * -1}}}), 0.0);
  }

  void a_roof_within_reach_of_sparse_ground_faces_up() {
    const SampledSurface ground =
        part_of(rectangle(400, {-20, -20, 0}, {40, 0, 0}, {0, 40, 0}, 1),
                [](Vec3 point) { return std::max(std::abs(point.x), std::abs(point.y)) > 5; });
    QCOMPARE(percent_right(joined(ground, rectangle(25, {-5, -5, 5}, {10, 0, 0}, {0, 10, 0}, 2))), 100.0);
  }

  void a_scanner_is_found_from_the_density_alone() {
    constexpr Vec3 eye{2.5F, 2.8F, 1.5F};
    const SampledSurface room = scanned_room(eye);
    const auto result = compute(room.positions);
    QCOMPARE(reasoning_of(result).basis, Basis::scanner);
    QCOMPARE_LT(length(reasoning_of(result).scanner.value_or(zero) - eye), 0.04F);
    QCOMPARE_GT(percent_facing(normals_of(result), room.normals, 0.2F), 99.5);
    const SampledSurface turned = disturbed(room, 0.0005F, 1);
    QCOMPARE_GT(percent_facing(normals_of(compute(turned.positions)), turned.normals, 0.2F), 99.5);
  }

  void scan_lines_get_the_plane_that_they_lie_in() {
    Positions lines;
    for (int line = 0; line < 12; ++line) {
      for (int step = 0; step < 400; ++step)
        lines.push_back({0.01F * static_cast<float>(step), 0.3F * static_cast<float>(line), 0});
    }
    QCOMPARE(compute(lines, {.k = 16}).invalid_normals, lines.size());
    QCOMPARE(std::ranges::count(normals_of(compute(lines)), Vec3{0, 0, 1}), std::ssize(lines));
  }

  void a_given_k_fixes_the_directions_and_leaves_the_signs_to_the_job() {
    const SampledSurface wall = hollow_ball(10'000, 0.2F);
    for (const int k : {6, 40}) {
      const Positions oriented = normals_of(compute(wall.positions, {.k = k}));
      const Positions plain =
          normals_of(compute(wall.positions, {.k = k, .orientation = cloud::Orientation::none}));
      QCOMPARE(percent_agreeing(oriented, wall.normals), 100.0);
      QVERIFY(std::ranges::equal(oriented, plain, [](Vec3 a, Vec3 b) { return a == b || a == zero - b; }));
    }
  }

  void doubt_lies_where_solids_cut_through_each_other() {
    const auto whole = compute(sphere(6000, zero, 1, 1).positions);
    QCOMPARE_GT(std::ranges::min(whole.confidence.download()), 0.7F);
    QVERIFY(whole.doubtful_links.empty());

    const auto crossed =
        compute(joined(sphere(8000, {-0.6F, 0, 0}, 1, 1), sphere(8000, {0.6F, 0, 0}, 1, 2)).positions);
    const auto points = crossed.points.download();
    const auto confidence = crossed.confidence.download();
    const auto at_the_cut = [&points](std::size_t slot) { return std::abs(points[slot].position.x) < 0.15F; };
    QCOMPARE_GT(crossed.doubtful_links.size(), 140U);
    for (const cloud::Edge link : crossed.doubtful_links.download())
      QVERIFY(at_the_cut(link.from) && at_the_cut(link.to));
    const auto least = std::ranges::min_element(confidence);
    QCOMPARE_LT(*least, 0.02F);
    QVERIFY(at_the_cut(static_cast<std::size_t>(least - confidence.begin())));
  }
};

const auto automatic_suite = Registration::of<AutomaticTest>("automatic");

}  // namespace urchin::test

#include "automatic_test.moc"
