#include "core/cloud/local_positions.hpp"
#include "tests/gpu/helpers.hpp"
#include "tests/support/accuracy.hpp"
#include "tests/support/mesh.hpp"

namespace urchin::test {
namespace {

constexpr std::array all_meshes{"armadillo.off",     "blade.off", "bones.off",
                                "cheese.off",        "cow.off",   "fandisk.off",
                                "hollow_blobby.off", "knot2.off", "stanford-bunny.obj"};

SampledSurface mesh_points(const char* mesh, float noise) {
  return disturbed(sample_mesh(data_folder() / "shapes" / mesh, 100'000, 1), noise, 1);
}

}  // namespace

/// Accuracy on other people's meshes and scans.
class ScansTest : public DataSuite {
  Q_OBJECT

 private Q_SLOTS:
  void meshes_come_out_outward_data() {
    QTest::addColumn<float>("noise");
    QTest::addColumn<double>("least_outward");
    QTest::addColumn<double>("most_degrees");
    QTest::newRow("clean") << 0.0F << 99.5 << 6.6;
    QTest::newRow("0.25%") << 0.0025F << 96.0 << 15.6;
    QTest::newRow("0.5%") << 0.005F << 90.5 << 19.8;
  }
  void meshes_come_out_outward() {
    QFETCH(const float, noise);
    QFETCH(const double, least_outward);
    QFETCH(const double, most_degrees);
    double outward = 0;
    double degrees = 0;
    std::vector<std::pair<double, bool>> confidence_and_wrong;
    for (const char* mesh : all_meshes) {
      const SampledSurface surface = mesh_points(mesh, noise);
      const auto result = compute(surface.positions);
      const Positions normals = normals_of(result);
      if (noise == 0) QCOMPARE_GE(percent_agreeing(normals, surface.normals), 97.5);
      outward += percent_agreeing(normals, surface.normals) / all_meshes.size();
      degrees += rms_degrees(normals, surface.normals) / all_meshes.size();
      const Field confidence = cloud::download_extras(result, {cloud::Extra::confidence}, Progress()).front();
      for (std::size_t row = 0; row < normals.size(); ++row)
        confidence_and_wrong.emplace_back(confidence.at(row), dot(normals[row], surface.normals[row]) <= 0);
    }
    std::ranges::sort(confidence_and_wrong);
    const auto wrong_among = [&](std::size_t count) {
      return static_cast<double>(std::ranges::count(std::span(confidence_and_wrong).first(count), true,
                                                    &std::pair<double, bool>::second));
    };
    const double caught =
        100 * wrong_among(confidence_and_wrong.size() / 10) / wrong_among(confidence_and_wrong.size());
    qInfo("%.2f%% outward, %.1f degrees; the least confident tenth holds %.1f%% of the wrong signs", outward,
          degrees, caught);
    QCOMPARE_GE(outward, least_outward);
    QCOMPARE_LE(degrees, most_degrees);
    if (noise == 0) QCOMPARE_GE(caught, 99.0);
  }

  void the_spanning_tree_suits_plain_shapes() {
    for (const char* mesh : {"armadillo.off", "fandisk.off", "stanford-bunny.obj"})
      QCOMPARE_GE(percent_right(mesh_points(mesh, 0), classic), 99.9);
  }

  void bare_scenes_face_their_sensors() {
    for (const auto& [name, least_cosine, least] :
         {std::tuple{"room_scan1.pcd", 0.2F, 98.3}, std::tuple{"capture0001.pcd", 0.2F, 98.1},
          std::tuple{"autzen_trim.laz", 0.0F, 99.9}}) {
      const SampledSurface scene = bare_scene(data_folder() / "formats" / name);
      const auto result = compute(scene.positions);
      QCOMPARE_GE(percent_facing(normals_of(result), scene.normals, least_cosine), least);
      if (chosen_backend() == BackendChoice::cuda)
        QVERIFY(same_results(result, compute(scene.positions, {}, BackendChoice::cpu)));
    }
  }

  void the_kitten_agrees_with_its_own_normals() {
    const cloud::PointCloud kitten = load(data_folder() / "shapes/kitten.xyz");
    QCOMPARE_GE(
        percent_agreeing(normals_of(compute(cloud::localise(kitten, Progress()).points)), normals_of(kitten)),
        99.95);
  }
};

const auto scans_suite = Registration::of<ScansTest>("scans");

}  // namespace urchin::test

#include "scans_test.moc"
