#include "tests/gpu/helpers.hpp"
#include "tests/support/accuracy.hpp"
#include "tests/support/scenes.hpp"

namespace urchin::test {
namespace {

using cloud::NormalsOptions;
using cloud::Orientation;

/// As the programs do it: through local positions, with the cloud's guides.
cloud::NormalsResult compute_cloud(const cloud::PointCloud& points, const NormalsOptions& options = {},
                                   BackendChoice backend = chosen_backend()) {
  Progress progress;
  const cloud::LocalPositions local = cloud::localise(points, progress);
  return cloud::compute_normals(*gpu::open_device(backend), local.points, options, progress,
                                cloud::guides_for(points, local, options));
}

cloud::PointCloud cloud_with_normals(const Positions& positions, const Positions& normals) {
  cloud::PointCloud points = cloud::cloud_from_positions(positions);
  const cloud::PointCloud columns = cloud::cloud_from_positions(normals);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Field field = *columns.points.fields[axis];
    field.name = cloud::normal_names[axis];
    points.points.add(std::move(field));
  }
  return points;
}

NormalsOptions options_for(Orientation mode, int k = cloud::automatic_k) {
  NormalsOptions options{.k = k, .orientation = mode};
  if (mode == Orientation::viewpoint) options.viewpoint = {0.1, 0.2, 0.3};
  return options;
}

constexpr std::array oriented_modes{Orientation::automatic, Orientation::vote,      Orientation::winding,
                                    Orientation::mst,       Orientation::viewpoint, Orientation::up,
                                    Orientation::existing};

/// A floor and a wall, 22 up, that face the space between them.
SampledSurface raised_corner() {
  return joined(rectangle(3000, {0, 0, 22}, {4, 0, 0}, {0, 4, 0}, 1),
                rectangle(2000, {4, 0, 22}, {0, 0, 3}, {0, 4, 0}, 2));
}

SampledSurface bowl() {
  return part_of(sphere(8000, zero, 1, 1), [](Vec3 point) { return point.z < 0; });
}

}  // namespace

/// The orientations other than the default's own reasoning, and what guides them.
class ModesTest : public BackendSuite {
  Q_OBJECT

 private Q_SLOTS:
  void votes_see_both_sides_of_a_thin_plate_where_the_tree_does_not() {
    const SampledSurface plate = cuboid(20'000, {zero, {2, 2, 0.03F}}, 1);
    QCOMPARE_GT(percent_right(plate, {.orientation = Orientation::vote}), 98.0);
    QCOMPARE_LT(percent_right(plate, {.k = 16, .orientation = Orientation::mst}), 80.0);
  }

  void winding_numbers_see_a_cavity_where_votes_do_not() {
    const SampledSurface hollow = joined(sphere(4000, zero, 1, 1), inside_out(sphere(2000, zero, 0.6F, 2)));
    QCOMPARE(percent_right(hollow, {.orientation = Orientation::winding}), 100.0);
    QCOMPARE_LT(percent_right(hollow, {.orientation = Orientation::vote}), 70.0);
    QCOMPARE_GT(percent_right(disturbed(sphere(10'000, zero, 1, 1), 0.008F, 1),
                              {.orientation = Orientation::winding}),
                99.9);
  }

  void every_normal_faces_a_viewpoint_in_the_clouds_coordinates() {
    const SampledSurface corner = raised_corner();
    const auto points = cloud::cloud_from_positions(corner.positions);
    for (const int k : {cloud::automatic_k, 10}) {
      const Positions normals =
          normals_of(compute_cloud(points, {k, Orientation::viewpoint, {{2, 2, 23.5}}}));
      for (std::size_t row = 0; row < normals.size(); ++row)
        QCOMPARE_GT(dot(normals[row], Vec3{2, 2, 23.5F} - corner.positions[row]), 0.0F);
    }
    const auto from_afar =
        compute_cloud(points, {.orientation = Orientation::viewpoint, .viewpoint = {{1e300, 0, -1e300}}});
    QCOMPARE(percent_agreeing(normals_of(from_afar), inside_out(corner).normals), 100.0);
  }

  void every_normal_faces_the_files_sensor() {
    const SampledSurface corner = inside_out(raised_corner());
    cloud::PointCloud points = cloud::cloud_from_positions(corner.positions);
    points.scans = {{.rows = points.size(), .sensor = cloud::Pose{{6, 2, 20}}}};
    const auto result = compute_cloud(points);
    QCOMPARE(percent_agreeing(normals_of(result), corner.normals), 100.0);
    QVERIFY(result.reasoning && result.reasoning->basis == cloud::Basis::sensors);
  }

  void two_scans_of_one_wall_each_face_their_own_sensor() {
    const SampledSurface wall = joined(rectangle(2000, zero, {0, 4, 0}, {0, 0, 3}, 1),
                                       rectangle(2000, zero, {0, 0, 3}, {0, 4, 0}, 2));
    const SampledSurface scene = joined(wall, sphere(1000, {0, 9, 1}, 1, 3));
    cloud::PointCloud points = cloud::cloud_from_positions(scene.positions);
    points.scans = {{0, 2000, cloud::Pose{{3, 2, 1}}}, {2000, 2000, cloud::Pose{{-3, 2, 1}}}, {4000, 1000}};
    const auto result = compute_cloud(points);
    QCOMPARE(percent_agreeing(normals_of(result), scene.normals), 100.0);
    QVERIFY(result.reasoning && result.reasoning->sensor_points == 4000);
  }

  void up_turns_even_an_underside_and_a_sheer_wall_stays_whole() {
    for (const Vec3 normal :
         normals_of(compute(sphere(2000, zero, 1, 1).positions, {.orientation = Orientation::up})))
      QCOMPARE_GE(normal.z, 0.0F);
    const auto wall =
        compute(rectangle(500, zero, {0, 1, 0}, {0, 0, 1}, 1).positions, {.orientation = Orientation::up});
    QCOMPARE(std::ranges::count(normals_of(wall), Vec3{1, 0, 0}), 500);
    VERIFY_CONTAINS(QString::fromStdString(cloud::notes_on(wall, 0).at(0)), "500 points");
  }

  void existing_takes_the_files_signs_and_fills_its_gaps() {
    SampledSurface balls = joined(inside_out(sphere(1500, zero, 1, 1)), sphere(1500, {5, 0, 0}, 1, 2));
    balls.normals[2000] = zero - balls.normals[2000];
    Positions stored = balls.normals;
    for (Vec3& normal : stored) normal = (normal + Vec3{0.3F, 0.2F, 0.1F}) * 1e-30F;
    stored[7] = zero;
    stored[8] = {NAN, 0, 1};
    const auto result =
        compute_cloud(cloud_with_normals(balls.positions, stored), {.orientation = Orientation::existing});
    QCOMPARE(percent_agreeing(normals_of(result), balls.normals), 100.0);
    QCOMPARE(result.unguided, 2U);

    for (const Vec3 none : {zero, Vec3{NAN, NAN, NAN}}) {
      const auto points = cloud_with_normals(balls.positions, Positions(3000, none));
      VERIFY_CONTAINS(error_from([&] { compute_cloud(points, {.orientation = Orientation::existing}); }),
                      "no normals");
    }
  }

  void a_bowl_follows_one_pin_inward() {
    const SampledSurface inward = inside_out(bowl());
    for (const Orientation mode : {Orientation::automatic, Orientation::vote, Orientation::mst}) {
      const Positions normals =
          normals_of(compute(inward.positions, {.orientation = mode, .pins = {{17, inward.normals[17]}}}));
      QCOMPARE(percent_agreeing(normals, inward.normals), 100.0);
      QVERIFY(normals[17] == inward.normals[17]);
    }
  }

  void a_pin_turns_only_what_it_is_connected_to() {
    const SampledSurface balls = joined(inside_out(sphere(2000, zero, 1, 1)), sphere(2000, {5, 0, 0}, 1, 2));
    QCOMPARE(percent_right(balls, {.pins = {{3, balls.normals[3]}}}), 100.0);
    QCOMPARE(percent_right(balls, {.k = 10, .pins = {{3000, balls.normals[3000]}, {3, balls.normals[3]}}}),
             100.0);
  }

  void pins_that_disagree_both_hold_and_the_seam_is_doubtful() {
    const Positions ball = sphere(6000, zero, 1, 1).positions;
    const auto row_of = [&ball](auto place) { return static_cast<std::size_t>(place - ball.begin()); };
    const std::size_t top = row_of(std::ranges::max_element(ball, {}, &Vec3::z));
    const std::size_t bottom = row_of(std::ranges::min_element(ball, {}, &Vec3::z));
    const auto result = compute(ball, {.pins = {{top, {0, 0, 1}}, {bottom, {0, 0, 1}}}});
    const Positions normals = normals_of(result);
    QVERIFY(normals[top] == Vec3(0, 0, 1) && normals[bottom] == Vec3(0, 0, 1));
    QCOMPARE_LT(std::abs(percent_agreeing(normals, ball) - 50), 35.0);
    QCOMPARE_GT(result.doubtful_links.size(), 140U);
  }

  void a_pin_needs_a_row_with_a_position() {
    Positions line{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {NAN, 0, 0}};
    VERIFY_CONTAINS(error_from([&] { compute(line, {.pins = {{4, {0, 0, 1}}}}); }), "has 4 rows");
    VERIFY_CONTAINS(error_from([&] { compute(line, {.pins = {{3, {0, 0, 1}}}}); }), "no finite position");
    const auto result = compute(line, {.pins = {{1, {0, 0, 1}}}});
    QVERIFY(normals_of(result) == (Positions{zero, {0, 0, 1}, zero, zero}));
    QCOMPARE(result.idle_pins, 1U);
  }

  void every_mode_has_a_forest_and_extra_fields() {
    SampledSurface balls = joined(sphere(500, zero, 1, 1), sphere(500, {9, 0, 0}, 1, 2));
    balls.positions.push_back({NAN, 0, 0});
    balls.normals.push_back(zero);
    for (const Orientation mode : oriented_modes) {
      const auto result =
          compute_cloud(cloud_with_normals(balls.positions, balls.normals), options_for(mode));
      QVERIFY(result.forest && result.forest->edges.size() == 998);
      using enum cloud::Extra;
      const auto fields =
          cloud::download_extras(result, {component, confidence, curvature, component}, Progress());
      QCOMPARE(fields.size(), 3U);
      for (std::size_t row = 0; row < 1000; ++row) {
        QCOMPARE(fields[0].at(row), row < 500 ? fields[0].at(0) : 1 - fields[0].at(0));
        QVERIFY(fields[1].at(row) >= 0 && fields[1].at(row) <= 1);
        QVERIFY(fields[2].at(row) > 0 && fields[2].at(row) < 0.05);
      }
      QCOMPARE((std::array{fields[0].at(1000), fields[1].at(1000), fields[2].at(1000)}),
               (std::array{-1.0, 0.0, 0.0}));
    }
  }

  void every_mode_copes_with_next_to_nothing() {
    for (const Positions& positions :
         {Positions{{NAN, 0, 0}}, Positions{zero}, Positions{zero, {1, 0, 0}}, Positions(70, zero)}) {
      const auto points = cloud_with_normals(positions, Positions(positions.size(), {0, 0, 1}));
      for (const Orientation mode : oriented_modes)
        QCOMPARE(compute_cloud(points, options_for(mode)).invalid_normals, positions.size());
    }
  }

  void every_mode_gives_the_same_bytes_within_its_memory_data() { add_distribution_rows(); }
  void every_mode_gives_the_same_bytes_within_its_memory() {
    const Positions positions = fetch_distribution(3000, 2);
    const auto points = cloud_with_normals(positions, sphere(3000, zero, 1, 1).normals);
    for (const Orientation mode : oriented_modes) {
      for (NormalsOptions options : {options_for(mode), options_for(mode, 9)}) {
        if (options.k == 9 && mode != Orientation::mst) options.pins = {{1500, {0, 1, 0}}, {1501, {1, 0, 0}}};
        const auto result = compute_cloud(points, options);
        QCOMPARE_LE(result.device->peak_bytes(), cloud::normals_memory(positions.size(), options));
        QVERIFY(same_results(result, compute_cloud(points, options, BackendChoice::cpu)));
        QVERIFY(std::ranges::all_of(normals_of(result), [](Vec3 normal) {
          return normal == zero || std::abs(length(normal) - 1) < 1e-5F;
        }));
        QVERIFY(std::ranges::all_of(result.confidence.download(),
                                    [](float value) { return value >= 0 && value <= 1; }));
      }
    }
  }
};

const auto modes_suite = Registration::of<ModesTest>("modes");

}  // namespace urchin::test

#include "modes_test.moc"
